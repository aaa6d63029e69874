/// \file
/// Weights in the order in which outer products read them.
#pragma once

#include <windrow/kernels/convolution/arithmetic.hpp>
#include <windrow/kernels/convolution/problem.hpp>
#include <windrow/simd/transposes.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// By vector of filters, then by run of a patch, then by step. A
/// step is one `Dot<T>::Operand`, with a group of elements from each filter. Gaps are zero.
template <typename T>
struct PackedWeights {
  static constexpr Index group = Dot<T>::group;
  static constexpr Index step_bytes = Dot<T>::depth * Index{sizeof(T)};

  Index filters;
  Index runs;    ///< In a patch: one for each filter row, or for each tap if they are dilated.
  Index length;  ///< Elements in a run.

  static constexpr PackedWeights of(const Convolution& problem) noexcept {
    const WindowAxis& x = problem.window.x;
    const Index together = x.dilation == 1 ? x.taps : 1;
    return {problem.filters, problem.window.taps() / together, together * problem.channels};
  }

  [[nodiscard]] constexpr Index steps_per_run() const noexcept { return ceil_div(length, group); }
  [[nodiscard]] constexpr Index steps_per_block() const noexcept { return runs * steps_per_run(); }
  [[nodiscard]] constexpr Index steps() const noexcept {
    return ceil_div(filters, filter_lanes) * steps_per_block();
  }

  /// Writes a range of steps, the first of them at `out`, from `[filters, depth]` weights.
  constexpr void pack(const Byte* weights, Byte* out, Range range) const noexcept {
    const Index filter_bytes = runs * length * element_bytes;
    for (Index next = range.begin; next < range.end;) {
      const Index first = next / steps_per_block() * filter_lanes;
      const Index present = min_of(filters - first, filter_lanes);
      const Byte* const run =
          weights + first * filter_bytes + next / steps_per_run() % runs * length * element_bytes;
      Index k = next % steps_per_run() * group;
      if (!std::is_constant_evaluated() && group == 1 && present == filter_lanes)
        for (; length - k >= 4 && range.end - next >= 4; k += 4, next += 4, out += 4 * step_bytes)
          pack_four_steps(run + k * element_bytes, filter_bytes, out);
      for (; k < length && next < range.end; k += group, ++next, out += step_bytes) {
        if (present == filter_lanes && k + group <= length)
          pack_whole(run + k * element_bytes, filter_bytes, out);
        else
          pack_edge(run + k * element_bytes, filter_bytes, present,
                    min_of(length - k, group) * element_bytes, out);
      }
    }
  }

 private:
  static constexpr Index element_bytes = sizeof(T);
  static constexpr Index group_bytes = group * element_bytes;

  WINDROW_INLINE static void pack_four_steps(const Byte* from, Index pitch, Byte* out) noexcept {
    WINDROW_UNROLLED
    for (Index lane = 0; lane < filter_lanes; lane += 4)
      transpose_square<4>(from + lane * pitch, pitch, out + lane * group_bytes, step_bytes);
  }

  static constexpr void pack_whole(const Byte* from, Index pitch, Byte* out) noexcept {
    if (!std::is_constant_evaluated()) {
      WINDROW_UNROLLED
      for (Index lane = 0; lane < filter_lanes; ++lane)
        __builtin_memcpy(out + lane * group_bytes, from + lane * pitch, group_bytes);
      return;
    }
    // The compiler pays for each statement, so a group is a single one.
    for (Index at = 0, to = 0; to < step_bytes; at += pitch, to += group_bytes)
      if constexpr (group_bytes == 2)
        out[to] = from[at], out[to + 1] = from[at + 1];
      else
        out[to] = from[at], out[to + 1] = from[at + 1], out[to + 2] = from[at + 2],
        out[to + 3] = from[at + 3];
  }

  static constexpr void pack_edge(const Byte* from, Index pitch, Index present, Index bytes,
                                  Byte* out) noexcept {
    for (Index lane = 0; lane < filter_lanes; ++lane)
      for (Index i = 0; i < group_bytes; ++i)
        *out++ = lane < present && i < bytes ? from[lane * pitch + i] : Byte{0};
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
