/// \file
/// Element-wise quotients, with NumPy's broadcasting.
#pragma once

#include <windrow/kernels/elementwise/combination.hpp>
#include <windrow/simd/division.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct Over {
  static constexpr float of(float a, float b) noexcept { return quotient(a, b); }
  WINDROW_INLINE static Floats of(Floats a, Floats b) noexcept { return lane_divide(a, b); }
};

using Quotient = Combination<float, Over>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `a / b` to `out`, which must have the shape that they broadcast to. The tensors hold any
/// one type of number. An integer quotient goes towards zero, and that by 0 is 0.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status divide(const A& a, const B& b, Out&& out, AddOptions options = {},
              const Scheduler& scheduler = {}) {
  static_assert(detail::SameNumbers<A, B, Out>, "divide takes three tensors of one numeric type");
  if constexpr (std::is_same_v<ValueOf<Out>, float>)
    return detail::apply(detail::Quotient::make(options.activation), scheduler, out, a, b);
  else
    return detail::apply(detail::Plain<'/', ValueOf<Out>>::make(options), scheduler, out, a, b);
}

/// The same, with the default options.
template <TensorLike A, TensorLike B, WritableTensor Out, std::convertible_to<Scheduler> Threads>
Status divide(const A& a, const B& b, Out&& out, Threads&& scheduler) {
  return divide(a, b, out, AddOptions{}, scheduler);
}

WINDROW_ACCEPT_CONTAINERS_AND_NUMBERS(divide)

}  // namespace WINDROW_ISA
}  // namespace windrow
