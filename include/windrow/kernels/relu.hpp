/// \file
/// The rectifiers, which clamp float or int8. NaN passes through.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/kernels/elementwise/ramp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct Rectifier {
  Bounds<float> bounds;

  [[nodiscard]] constexpr Status check() const noexcept {
    return is_at_most(bounds.low, bounds.high) ? Status{}
                                               : Status{Error::OutOfRange, Subject::Activation};
  }

  [[nodiscard]] constexpr double real(double x) const noexcept {
    return clamp(x, double(bounds.low), double(bounds.high));
  }

  [[nodiscard]] WINDROW_INLINE Floats lanewise(Floats x) const noexcept {
    return lane_clamp(x, splat(bounds.low), splat(bounds.high));
  }

  [[nodiscard]] constexpr Ramp in_steps(float input_scale, float output_scale) const noexcept {
    const Multiplier ratio = float_ratio(input_scale, output_scale);
    return {{ratio, ratio}, quantized_bounds<std::int16_t>(bounds, {output_scale, 0})};
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `input` clamped to `[low, high]`. The two quantisations are for int8.
template <TensorLike Input, WritableTensor Output>
Status bounded_relu(const Input& input, Output&& output, float low, float high,
                    Quantization input_quantization = {}, Quantization output_quantization = {},
                    const Scheduler& scheduler = {}) {
  return detail::apply_curve(detail::Rectifier{{low, high}}, input, output, input_quantization,
                             output_quantization, scheduler);
}

/// Writes `input` with its negative values made 0. The two quantisations are for int8.
template <TensorLike Input, WritableTensor Output>
Status relu(const Input& input, Output&& output, Quantization input_quantization = {},
            Quantization output_quantization = {}, const Scheduler& scheduler = {}) {
  return detail::apply_curve(detail::Rectifier{detail::bounds_of<float>(Activation::Relu)}, input,
                             output, input_quantization, output_quantization, scheduler);
}

/// Writes `input` clamped to `[0, 6]`. The two quantisations are for int8.
template <TensorLike Input, WritableTensor Output>
Status relu6(const Input& input, Output&& output, Quantization input_quantization = {},
             Quantization output_quantization = {}, const Scheduler& scheduler = {}) {
  return detail::apply_curve(detail::Rectifier{{0, 6}}, input, output, input_quantization,
                             output_quantization, scheduler);
}

WINDROW_ACCEPT_CONTAINERS(relu, 2)
WINDROW_ACCEPT_CONTAINERS(relu6, 2)
WINDROW_ACCEPT_CONTAINERS(bounded_relu, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
