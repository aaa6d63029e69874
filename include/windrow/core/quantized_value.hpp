/// \file
/// One number to and from its quantised form, for a sensor's reading or a score. It takes some 150
/// bytes of code, where `quantize` brings loops for tensors.
#pragma once

#include <windrow/core/fixed_point.hpp>

namespace windrow {

/// As QUANTIZE: halves go away from zero, both ends saturate, and NaN becomes the zero point.
template <detail::OneOf<std::int8_t, std::uint8_t, std::int16_t> T>
constexpr T quantize_value(float real, Quantization to) noexcept {
  using namespace detail;
  // Held first: an infinite quotient is not a constant expression.
  if (std::is_constant_evaluated()) real = clamp(real, -0x1p17F * to.scale, 0x1p17F * to.scale);
  // A true division: multiplying by the inverse would move some values across a half.
  return static_cast<T>(clamp<std::int32_t>(nearest(quotient(real, to.scale)) + to.zero_point,
                                            lowest<T>, highest<T>));
}

/// As DEQUANTIZE.
constexpr float dequantize_value(std::int32_t stored, Quantization from) noexcept {
  return static_cast<float>(stored - from.zero_point) * from.scale;
}

}  // namespace windrow
