/// \file
/// The logistic function, for float and int8, without the maths library.
#pragma once

#include <windrow/core/single_precision.hpp>
#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/simd/division.hpp>
#include <windrow/simd/exp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct LogisticCurve {
  static constexpr double real(double x) noexcept { return 1 / (1 + exponential(-x)); }

  static constexpr auto in_steps(float input_scale, float output_scale) noexcept {
    const auto single = [](float x) { return quotient(1.0F, 1 + single_exponential(-x)); };
    return in_float_steps(single, input_scale, output_scale);
  }

  WINDROW_INLINE static Floats lanewise(Floats x) noexcept {
    return lane_divide(splat(1.0F), splat(1.0F) + lane_exp(splat(0.0F) - x));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `1 / (1 + e^-x)` for each `x` of `input`. The two quantisations are for int8.
template <TensorLike Input, WritableTensor Output>
Status logistic(const Input& input, Output&& output, Quantization input_quantization = {},
                Quantization output_quantization = {}, const Scheduler& scheduler = {}) {
  return detail::apply_curve(detail::LogisticCurve{}, input, output, input_quantization,
                             output_quantization, scheduler);
}

WINDROW_ACCEPT_CONTAINERS(logistic, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
