/// \file
/// The plain C++ loop for each job, which is also the oracle.
#include <algorithm>
#include <cmath>

#include "job.hpp"

namespace bench {
namespace {

/// `out[row, i] = element(row, i)`, where the compiler is told that the output is apart.
template <typename T>
[[gnu::noinline]] void write(Index rows, Index columns, T* __restrict out, const auto element) {
  for (Index row = 0; row < rows; ++row)
    for (Index i = 0; i < columns; ++i) out[row * columns + i] = static_cast<T>(element(row, i));
}

[[gnu::noinline]] void normalise(const Job& job, const std::uint8_t* __restrict pixels,
                                 const float* __restrict b, float* __restrict out) {
  for (Index row = 0; row < job.rows; ++row)
    for (Index i = 0; i < job.columns; ++i)
      for (Index c = 0; c < 3; ++c)
        out[(row * job.columns + i) * 3 + c] =
            (static_cast<float>(pixels[row * job.pitch + 3 * i + c]) - b[c]) * b[3 + c];
}

/// `out = factors @ a`, or with no factors the sum of the rows of `a`.
[[gnu::noinline]] void add_rows(const Job& job, const float* __restrict a,
                                const float* __restrict factors, float* __restrict out) {
  std::fill_n(out, job.columns, 0);
  for (Index row = 0; row < job.rows; ++row) {
    const float factor = factors == nullptr ? 1 : factors[row];
    for (Index i = 0; i < job.columns; ++i) out[i] += factor * a[row * job.pitch + i];
  }
}

float peak(const float* row, Index length) {
  float best = row[0];
  for (Index i = 1; i < length; ++i) best = std::max(best, row[i]);
  return best;
}

}  // namespace

bool run_loop(const Job& job, const Data& data) {
  const Index rows = job.rows;
  const Index columns = job.columns;
  const Index pitch = job.pitch;
  const float* const a = data.a;
  const float* const b = data.b;
  const float gain = data.gain;
  const auto each = [&](auto element) { write(rows, columns, data.out, element); };
  const auto pairs = [&](auto function) {
    each([=](Index row, Index i) { return function(a[row * pitch + i], b[row * pitch + i]); });
  };
  switch (job.formula) {
    case Formula::Chain:
      pairs([=](float x, float y) { return std::max((x - y) * gain + 0.5F, 0.0F); });
      break;
    case Formula::Distance:
      pairs([](float x, float y) { return std::min(std::abs(x - y), 1.0F); });
      break;
    case Formula::Magnitude:
      each([=](Index, Index i) {
        return std::sqrt(a[2 * i] * a[2 * i] + a[2 * i + 1] * a[2 * i + 1]);
      });
      break;
    case Formula::ByteDistance:
      write(rows, columns, data.bytes, [=, p = data.p, q = data.q](Index row, Index i) {
        const std::uint8_t x = p[row * pitch + i];
        const std::uint8_t y = q[row * pitch + i];
        return std::max(x, y) - std::min(x, y);
      });
      break;
    case Formula::Normalise: normalise(job, data.p, b, data.out); break;
    case Formula::Window:
      each([=](Index row, Index i) { return a[row * pitch + i] * b[i]; });
      break;
    case Formula::Exponentials:
      each([=](Index row, Index i) { return std::exp(a[row * pitch + i] - b[row]); });
      break;
    case Formula::Energy: {
      float total = 0;
      for (Index i = 0; i < columns; ++i) total += a[i] * a[i];
      *data.out = total;
      break;
    }
    case Formula::Peak: {
      float best = a[0];
      for (Index row = 0; row < rows; ++row) best = std::max(best, peak(a + row * pitch, columns));
      *data.out = best;
      break;
    }
    case Formula::ColumnSums: add_rows(job, a, nullptr, data.out); break;
    case Formula::RowPeaks:
      for (Index row = 0; row < rows; ++row) data.out[row] = peak(a + row * pitch, columns);
      break;
    case Formula::ChannelMeans: {
      std::uint32_t red = 0, green = 0, blue = 0;
      for (Index i = 0; i < columns; ++i) {
        red += data.p[3 * i];
        green += data.p[3 * i + 1];
        blue += data.p[3 * i + 2];
      }
      float* out = data.out;
      for (const std::uint32_t total : {red, green, blue})
        *out++ = static_cast<float>(total) / static_cast<float>(columns);
      break;
    }
    case Formula::Tanh: pairs([=](float x, float) { return std::tanh(x * gain); }); break;
    case Formula::Decibels:
      pairs([=](float x, float) { return std::log(x * x + 1) * gain; });
      break;
    case Formula::Threshold: pairs([](float x, float y) { return x > y ? x : 0; }); break;
    case Formula::AddTransposed:
      each([=](Index row, Index i) { return a[row * pitch + i] + b[i * pitch + row]; });
      break;
    case Formula::Argmax:
      *data.out = static_cast<float>(std::max_element(a, a + columns) - a);
      break;
    case Formula::Product:
      for (Index row = 0; row < rows; ++row)
        add_rows(job, b, a + row * pitch, data.out + row * columns);
      break;
  }
  return true;
}

}  // namespace bench
