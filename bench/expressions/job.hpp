/// \file
/// What the benchmark of expressions and reductions measures, in terms that name no library.
/// Extents are run-time values to every contender, except that a pixel has three channels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bench {

using Index = std::ptrdiff_t;

/// `a` and `b` are floats, and `p` and `q` bytes. Each is `rows` by `columns`, with rows `pitch`
/// elements apart. The result is dense.
enum class Formula {
  Chain,          ///< `max((a - b) * gain + 0.5, 0)`
  Distance,       ///< `min(abs(a - b), 1)`
  Magnitude,      ///< `sqrt(re * re + im * im)`, for one row of interleaved pairs in `a`
  ByteDistance,   ///< `abs(p - q)`, as bytes
  Normalise,      ///< `(p - b[:3]) * b[3:6]`, where each column is a pixel
  Window,         ///< `a * b[:columns]`
  Exponentials,   ///< `exp(a - b[:rows, None])`
  Energy,         ///< `sum(a * a)`
  Peak,           ///< `max(a)`
  ColumnSums,     ///< `sum(a, axis=0)`
  RowPeaks,       ///< `max(a, axis=1)`
  ChannelMeans,   ///< `mean(p, axis=0)`, for one row of pixels
  Tanh,           ///< `tanh(a * gain)`
  Decibels,       ///< `log(a * a + 1) * gain`
  Threshold,      ///< `where(a > b, a, 0)`
  AddTransposed,  ///< `a + b.T`
  Argmax,         ///< `argmax(a)`
  Product,        ///< `a @ b`
};

struct Job {
  std::string_view name;
  Formula formula;
  Index rows;
  Index columns;
  Index pitch = columns;
};

/// The same memory for every contender.
struct Data {
  const float* a;
  const float* b;
  const std::uint8_t* p;
  const std::uint8_t* q;
  float* out;
  std::uint8_t* bytes;  ///< The output of `ByteDistance`.
  float gain;
};

/// Each does a job once, with all of its set-up, and lives in a file of its own. It gives false if
/// it has no form of the job.
bool run_windrow(const Job& job, const Data& data);
bool run_loop(const Job& job, const Data& data);
bool run_eigen(const Job& job, const Data& data);
bool run_xtensor(const Job& job, const Data& data);

}  // namespace bench
