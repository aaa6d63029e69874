/// \file
/// The element-wise maximum and minimum, with NumPy's broadcasting. They compare stored values, so
/// int8 tensors must share one quantisation. As in TensorFlow Lite, a NaN on either side gives `b`.
#pragma once

#include <windrow/kernels/elementwise/apply.hpp>
#include <windrow/kernels/elementwise/plain.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

enum class Extreme : std::uint8_t { Largest, Smallest };

template <typename T, Extreme which>
struct Choice {
  using Lhs = T;
  using Rhs = T;
  using Out = T;

  template <typename Operand>
  static constexpr auto prefers_first(Operand a, Operand b) noexcept {
    return which == Extreme::Largest ? a > b : a < b;
  }

  constexpr T operator()(T a, T b) const noexcept { return prefers_first(a, b) ? a : b; }

  /// Plain integers, as in `Combination`, do not repay a vector loop.
  static constexpr Index block =
      sizeof(T) < 4 || std::is_floating_point_v<T> ? register_lanes<T> : 0;
  static constexpr Index unroll = 4;

  WINDROW_INLINE void run_block(const T* a, const T* b, T* out) const noexcept {
    const Vector<T> first = load_vector(a);
    const Vector<T> second = load_vector(b);
    store_vector(out, lane_select(prefers_first(first, second), first, second));
  }
};

template <Extreme which, TensorLike A, TensorLike B, TensorLike Out>
Status choose(const A& a, const B& b, Out& out, const Scheduler& scheduler) {
  using T = ValueOf<Out>;
  static_assert(SameNumbers<A, B, Out>,
                "maximum and minimum take three tensors of one numeric type");
  using Op = std::conditional_t<OneOf<T, float, std::int8_t>, Choice<T, which>,
                                Plain<which == Extreme::Largest ? '>' : '<', T>>;
  return detail::apply(Op{}, scheduler, out, a, b);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes the larger of `a` and `b` to `out`, which must have the shape that they broadcast to.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status maximum(const A& a, const B& b, Out&& out, const Scheduler& scheduler = {}) {
  return detail::choose<detail::Extreme::Largest>(a, b, out, scheduler);
}

/// Writes the smaller of `a` and `b` to `out`, which must have the shape that they broadcast to.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status minimum(const A& a, const B& b, Out&& out, const Scheduler& scheduler = {}) {
  return detail::choose<detail::Extreme::Smallest>(a, b, out, scheduler);
}

WINDROW_ACCEPT_CONTAINERS_AND_NUMBERS(maximum)
WINDROW_ACCEPT_CONTAINERS_AND_NUMBERS(minimum)

}  // namespace WINDROW_ISA
}  // namespace windrow
