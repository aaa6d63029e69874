/// \file
/// Weights in the order in which outer products read them.
#pragma once

#include <windrow/kernels/convolution/arithmetic.hpp>
#include <windrow/kernels/convolution/problem.hpp>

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
    constexpr Index size = sizeof(T);
    constexpr Index group_bytes = group * size;
    const Index filter_bytes = runs * length * size;
    for (Index step = range.begin; step < range.end;) {
      const Index first = step / steps_per_block() * filter_lanes;
      const Index present = min_of(filters - first, filter_lanes);
      const Byte* const run =
          weights + first * filter_bytes + step / steps_per_run() % runs * length * size;
      for (Index k = step % steps_per_run() * group; k < length && step < range.end;
           k += group, ++step, out += step_bytes) {
        const Byte* const from = run + k * size;
        const Index bytes = min_of(length - k, group) * size;
        if (!std::is_constant_evaluated() && present == filter_lanes && bytes == group_bytes) {
          WINDROW_UNROLLED
          for (Index lane = 0; lane < filter_lanes; ++lane)
            __builtin_memcpy(out + lane * group_bytes, from + lane * filter_bytes, group_bytes);
        } else {
          for (Index i = 0; i < step_bytes; ++i)
            out[i] = i / group_bytes < present && i % group_bytes < bytes
                         ? from[i / group_bytes * filter_bytes + i % group_bytes]
                         : Byte{0};
        }
      }
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
