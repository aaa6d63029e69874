/// \file
/// The rectifier that scales negative values, for float and int8.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/kernels/elementwise/ramp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct LeakyRectifier {
  float alpha;

  [[nodiscard]] constexpr Status check() const noexcept {
    return check_factor(alpha, Subject::Alpha);
  }

  [[nodiscard]] constexpr double real(double x) const noexcept {
    return x < 0 ? x * double(alpha) : x;
  }

  [[nodiscard]] WINDROW_INLINE Floats lanewise(Floats x) const noexcept {
    return lane_select(x < splat(0.0F), x * splat(alpha), x);
  }

  [[nodiscard]] constexpr Ramp in_steps(float input_scale, float output_scale) const noexcept {
    return {
        {float_ratio(input_scale, output_scale), float_ratio(input_scale * alpha, output_scale)}};
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `input` with its negative values times `alpha`. The two quantisations are for int8.
template <TensorLike Input, WritableTensor Output>
Status leaky_relu(const Input& input, Output&& output, float alpha,
                  Quantization input_quantization = {}, Quantization output_quantization = {},
                  const Scheduler& scheduler = {}) {
  return detail::apply_curve(detail::LeakyRectifier{alpha}, input, output, input_quantization,
                             output_quantization, scheduler);
}

WINDROW_ACCEPT_CONTAINERS(leaky_relu, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
