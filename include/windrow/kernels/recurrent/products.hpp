/// \file
/// Matrices times one row. A recurrent layer cannot wait for more rows, since each needs the last.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/simd/dot_rows.hpp>
#include <windrow/simd/runs.hpp>

namespace windrow::detail {

/// An LSTM's input, forget, cell and output gates, in that order.
inline constexpr Index gate_count = 4;

/// The weights that one row meets: a `[units, depth]` matrix for each gate.
struct GateWeights {
  const Byte* matrix[gate_count];  ///< If they are packed, the first holds all.
  Index units;
  Index depth;
  bool is_packed;
};

inline namespace WINDROW_ISA {

/// The room that so many sums take: whole vectors, so that no loop over them has a tail.
constexpr Index padded_sums(Index count) noexcept { return round_up(count, dot_columns); }

/// `sums[i]` becomes the product of row `i` of `weights` with `row` less its zero point.
template <typename T>
[[gnu::flatten]] WINDROW_NOINLINE void multiply_by_row(const T* weights, Index count, Index depth,
                                                       const T* row, std::int32_t zero_point,
                                                       SumLane<T>* sums) noexcept {
  const T* const last = weights + (count - 1) * depth;
  DotRows<T> job{row, depth, sums, 1, zero_point, {}, last + depth};
  for (; job.sums < sums + count; job.sums += dot_columns) {
    WINDROW_UNROLLED
    for (const T*& column : job.columns) {
      column = weights;
      if (weights != last) weights += depth;  // The padding repeats the last row.
    }
    dot_rows(job);
  }
}

/// The four gates' weights in the order in which an application core multiplies them, with no sums
/// across lanes: by vector of units, then by step along the row, then by gate.
template <typename T>
struct PackedGates {
  using Steps = Dot<T>;
  using Staged = typename Steps::Staged;
  static constexpr Index group_bytes = Steps::group * Index{sizeof(T)};
  static constexpr Index step_bytes = gate_count * lanes<float> * group_bytes;

  Index units;
  Index depth;

  /// An even number, so that two sets of sums can take turns.
  [[nodiscard]] constexpr Index steps() const noexcept {
    return 2 * ceil_div(depth, 2 * Steps::group);
  }
  [[nodiscard]] constexpr Index all_steps() const noexcept {
    return ceil_div(units, lanes<float>) * steps();
  }

  /// Writes some of `all_steps()`, the first at `out`. Gaps are zero.
  constexpr void fill(const Byte* const* matrices, Byte* out, Range range) const noexcept {
    const Index pitch = depth * Index{sizeof(T)};
    const Index rows = units;
    for (Index step = range.begin; step < range.end; ++step) {
      const Index first = step / steps() * lanes<float>;
      const Index along = step % steps() * group_bytes;
      for (Index gate = 0; gate < gate_count; ++gate)
        for (Index unit = first; unit < first + lanes<float>; ++unit)
          for (Index at = along; at < along + group_bytes; ++at)
            *out++ = unit < rows && at < pitch ? matrices[gate][unit * pitch + at] : Byte{0};
    }
  }

  WINDROW_NOINLINE void multiply(const T* weights, const T* row, std::int32_t zero_point,
                                 Staged* staged, SumLane<T>* sums) const noexcept {
    const Index length = steps() * Steps::group;
    const auto offset = Steps::offset(zero_point);
    cover_run<Steps::depth>(
        depth, [&](Index i) { store_vector(staged + i, Steps::load(row + i, offset)); },
        [&](Index i) {
          staged[i] = static_cast<Staged>(row[i] - static_cast<Staged>(zero_point));
        });
    for (Index i = depth; i < length; ++i) staged[i] = 0;

    const Index width = padded_sums(units);
    for (Index unit = 0; unit < width; unit += lanes<float>) {
      typename Steps::Sum partial[2 * gate_count];
      WINDROW_UNROLLED
      for (auto& sum : partial) sum = Steps::zero();
      for (Index at = 0; at < length; at += 2 * Steps::group) {
        WINDROW_UNROLLED
        for (Index i = 0; i < 2 * gate_count; ++i, weights += Steps::depth)
          partial[i] = Steps::accumulate(partial[i],
                                         Steps::repeat(staged + at + i / gate_count * Steps::group),
                                         Steps::load(weights));
      }
      WINDROW_UNROLLED
      for (Index gate = 0; gate < gate_count; ++gate)
        store_vector(sums + gate * width + unit,
                     Steps::to_lanes(partial[gate]) + Steps::to_lanes(partial[gate_count + gate]));
    }
  }
};

/// What `multiply_gates` needs for a row of `depth` elements.
constexpr Index gate_staging_bytes(Index depth) noexcept {
  return is_application_core ? align_up(4 * (depth + 1), 16) : 0;
}

/// Writes `[gate_count, padded_sums(units)]` sums.
template <typename T>
void multiply_gates(const GateWeights& weights, const T* row, std::int32_t zero_point,
                    [[maybe_unused]] Byte* staging, SumLane<T>* sums) noexcept {
  const auto matrix = [&](Index gate) { return reinterpret_cast<const T*>(weights.matrix[gate]); };
  if constexpr (is_application_core)
    if (weights.is_packed)
      return PackedGates<T>{weights.units, weights.depth}.multiply(
          matrix(0), row, zero_point, reinterpret_cast<typename Dot<T>::Staged*>(staging), sums);
  for (Index gate = 0; gate < gate_count; ++gate)
    multiply_by_row(matrix(gate), weights.units, weights.depth, row, zero_point,
                    sums + gate * padded_sums(weights.units));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
