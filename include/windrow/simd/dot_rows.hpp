/// \file
/// The dot products of a few rows with a few columns, each of which lies dense in memory.
#pragma once

#include <windrow/simd/dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index dot_columns = max_of<Index>(lanes<float>, 4);

/// `sums[r][c]` becomes the sum over `k` of `(rows[r][k] - zero_point) * columns[c][k]`. The
/// routines in assembly rely on the order of these members.
template <typename T>
struct DotRows {
  const T* rows;
  Index depth;
  SumLane<T>* sums;
  Index count;  ///< Of rows; at least 1.
  std::int32_t zero_point;
  const T* columns[dot_columns];
  const T* columns_end;  ///< All from a column's start to here may be read.
};

/// The first `count` elements at `from`, as an operand. Reads nothing from `end` on.
template <typename T>
WINDROW_INLINE auto load_tail(const T* from, Index count, const T* end, auto... offset) noexcept {
  using Steps = Dot<T>;
  T spare[Steps::depth];
  if (end - from < Steps::depth) {
    for (Index i = 0; i < Steps::depth; ++i) spare[i] = i < count ? from[i] : T{};
    from = spare;
  }
  return Steps::keep_first(Steps::load(from, offset...), count);
}

/// Asks for `bytes` from `base[offset]` on, which need not exist.
template <std::size_t bytes, typename T>
WINDROW_INLINE void prefetch_bytes(const T* base, Index offset) noexcept {
  const auto first =
      reinterpret_cast<std::uintptr_t>(base) + static_cast<std::uintptr_t>(offset) * sizeof(T);
  WINDROW_UNROLLED
  for (std::size_t line = 0; line < bytes; line += 64)
    __builtin_prefetch(reinterpret_cast<const void*>(first + line));  // NOLINT(*-int-to-ptr)
}

/// Does the first `length` elements of each row, a whole number of operands. `start(row, sums)`
/// gives the sums their first values.
template <typename T>
WINDROW_INLINE void dot_whole_steps(const DotRows<T>& job, Index length,
                                    const auto& start) noexcept {
  using Steps = Dot<T>;
  const auto zero_point = Steps::offset(job.zero_point);
  for (Index r = 0; r < job.count; ++r) {
    const T* const row = job.rows + r * job.depth;
    typename Steps::Sum sums[dot_columns];
    start(row, sums);
    for (Index k = 0; k < length; k += Steps::depth) {
      const auto a = Steps::load(row + k, zero_point);
      WINDROW_UNROLLED
      for (Index c = 0; c < dot_columns; ++c)
        sums[c] = Steps::accumulate(sums[c], a, Steps::load(job.columns[c] + k));
      // One row of floats waits for memory, and the hardware does not see that the columns' short
      // streams add up to a long one. So the next columns are asked for as fast as these are used.
      if constexpr (is_application_core && std::is_floating_point_v<T>)
        if (job.count == 1)
          prefetch_bytes<dot_columns * sizeof(Floats)>(job.columns[0],
                                                       (job.depth + k) * dot_columns);
    }
    Vector<SumLane<T>> vectors[dot_columns];
    WINDROW_UNROLLED
    for (Index c = 0; c < dot_columns; ++c) vectors[c] = Steps::to_lanes(sums[c]);
    WINDROW_UNROLLED
    for (Index c = 0; c < dot_columns; c += lanes<float>)
      store_vector(job.sums + r * dot_columns + c, lane_totals(vectors + c));
  }
}

template <typename T>
WINDROW_INLINE void dot_rows(const DotRows<T>& job) noexcept {
  using Steps = Dot<T>;
  const Index rest = job.depth % Steps::depth;
  const Index whole = job.depth - rest;
  if (rest == 0) {
    dot_whole_steps(job, whole, [](const T* /*row*/, auto* sums) {
      WINDROW_UNROLLED
      for (Index c = 0; c < dot_columns; ++c) sums[c] = Steps::zero();
    });
    return;
  }
  typename Steps::Operand tails[dot_columns];
  for (Index c = 0; c < dot_columns; ++c)
    tails[c] = load_tail(job.columns[c] + whole, rest, job.columns_end);
  dot_whole_steps(job, whole, [&](const T* row, auto* sums) {
    const auto a = load_tail(row + whole, rest, job.rows + job.count * job.depth,
                             Steps::offset(job.zero_point));
    WINDROW_UNROLLED
    for (Index c = 0; c < dot_columns; ++c) sums[c] = Steps::accumulate(Steps::zero(), a, tails[c]);
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#if defined(WINDROW_SIMD_DSP)
#include <windrow/simd/dsp/dot_rows.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/dot_rows.hpp>
#endif
