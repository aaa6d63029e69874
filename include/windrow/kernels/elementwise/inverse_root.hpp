/// \file
/// `1 / sqrt(x)`. On bytes it is TensorFlow Lite's integer arithmetic.
#pragma once

#include <windrow/core/fixed_functions.hpp>
#include <windrow/kernels/sqrt.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct InverseRootCurve {
  static constexpr bool has_int16_table = true;

  static constexpr double real(double x) noexcept {
    return x > 0 ? 1 / RootCurve::real(x) : highest<double>;
  }

  WINDROW_INLINE static Floats lanewise(Floats x) noexcept {
    return lane_divide(splat(1.0F), lane_sqrt(x));
  }

  static constexpr auto in_steps(float input_scale, float output_scale) noexcept {
    const auto root = as_rounded(static_cast<float>(RootCurve::real(double(input_scale))));
    const Multiplier unit = split(1 / double(max_of(as_rounded(root * output_scale), 0x1p-126F)));
    return [unit](std::int32_t x) -> std::int32_t {
      if (x <= 0) return highest<std::int16_t>;
      const auto [mantissa, exponent] = fixed_inverse_root(x);
      const std::int32_t fine = rescale(1, {mantissa, exponent + 20});
      return nearest_value<std::int16_t>(rescale_wide(fine, {unit.mantissa, unit.exponent - 20}));
    };
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
