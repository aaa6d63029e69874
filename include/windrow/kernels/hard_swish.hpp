/// \file
/// MobileNetV3's activation, for float and int8. int8 equals TensorFlow Lite's bit for bit.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A `Multiplier` with 15 fraction bits: TensorFlow Lite computes this operator in int16.
struct ShortMultiplier {
  std::int32_t mantissa;
  std::int32_t exponent;

  constexpr explicit ShortMultiplier(Multiplier full) noexcept
      : mantissa{min_of<std::int32_t>(((full.mantissa >> 15) + 1) >> 1, 0x7FFF)},
        exponent{full.exponent} {}

  [[nodiscard]] constexpr std::int32_t times_mantissa(std::int32_t value) const noexcept {
    return (value * mantissa + (1 << 14)) >> 15;
  }

  /// The whole product, saturated to int16.
  [[nodiscard]] constexpr std::int32_t times(std::int32_t value) const noexcept {
    if (exponent <= 0) return rounding_shift(times_mantissa(value), -exponent);
    const std::int32_t raised = value << min_of<std::int32_t>(exponent - 1, 15);
    return saturate<std::int16_t>(2 * times_mantissa(saturate<std::int16_t>(raised)));
  }
};

struct HardSwishCurve {
  static constexpr double real(double x) noexcept { return x * clamp(x + 3, 0.0, 6.0) / 6; }

  WINDROW_INLINE static Floats lanewise(Floats x) noexcept {
    return x * (lane_clamp(x + splat(3.0F), splat(0.0F), splat(6.0F)) * splat(1.0F / 6));
  }

  static constexpr auto in_steps(float input_scale, float output_scale) noexcept {
    const ShortMultiplier to_output{float_ratio(input_scale / 128, output_scale)};
    const ShortMultiplier to_thirds{float_ratio(input_scale / 128, 3.0F / 32768)};
    return [=](std::int32_t x) {
      // TensorFlow Lite has no answer for an output this much finer than the input.
      if (to_output.exponent > 0)
        return rounded_steps(HardSwishCurve{}, x, input_scale, output_scale);
      const std::int32_t gate = (to_thirds.times(128 * x) + 32768) >> 1;
      return rounding_shift(gate * to_output.times_mantissa(128 * x) / 32768, -to_output.exponent);
    };
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `x * clamp(x + 3, 0, 6) / 6` for each `x` of `input`. The two quantisations are for int8.
template <TensorLike Input, WritableTensor Output>
Status hard_swish(const Input& input, Output&& output, Quantization input_quantization = {},
                  Quantization output_quantization = {}, const Scheduler& scheduler = {}) {
  return detail::apply_curve(detail::HardSwishCurve{}, input, output, input_quantization,
                             output_quantization, scheduler);
}

WINDROW_ACCEPT_CONTAINERS(hard_swish, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
