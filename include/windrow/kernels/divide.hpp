/// \file
/// Element-wise IEEE quotients of floats, with NumPy's broadcasting.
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

/// Writes `a / b` to `out`, which must have the shape that they broadcast to.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status divide(const A& a, const B& b, Out&& out, Activation activation = Activation::None,
              const Scheduler& scheduler = {}) {
  static_assert(detail::AllOf<float, A, B, Out>, "divide takes three tensors of float");
  return detail::apply(detail::Quotient::make(activation), scheduler, out, a, b);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
