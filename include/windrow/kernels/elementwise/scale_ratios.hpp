/// \file
/// Rescaling by ratios that a file may make as large as it likes. Each is held where it already
/// saturates every stored type, so nothing overflows and no result changes.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {

inline constexpr double largest_ratio = 0x1p17;

/// The ratio as float division gives it, which is how TensorFlow Lite takes most of them.
constexpr Multiplier float_ratio(float numerator, float denominator) noexcept {
  const double ratio = quotient(double(magnitude(as_written(numerator))), double(denominator));
  const Multiplier size =
      split(double(as_written(static_cast<float>(min_of(ratio, largest_ratio)))));
  return {numerator < 0 ? -size.mantissa : size.mantissa, size.exponent};
}

/// A ratio that was taken in double precision.
constexpr Multiplier double_ratio(double ratio) noexcept {
  return split(min_of(ratio, largest_ratio));
}

/// The largest value that `rescale_held` takes as it is.
constexpr std::int32_t held_limit(Multiplier multiplier) noexcept {
  return (1 << 30) >> max_of<std::int32_t>(multiplier.exponent, 0);
}

/// `rescale` by at most `largest_ratio`. A result beyond +-2^28 is only some number beyond it.
constexpr std::int32_t rescale_held(std::int32_t value, Multiplier multiplier) noexcept {
  return rescale(clamp(value, -held_limit(multiplier), held_limit(multiplier)), multiplier);
}

/// `value * 2^exponent`, for a value below 2^62 in size; halves go away from zero. A result beyond
/// +-2^32 is only some number beyond it.
constexpr std::int64_t shift_wide(std::int64_t value, std::int32_t exponent) noexcept {
  if (exponent > 0) {
    const std::int32_t left = min_of<std::int32_t>(exponent, 40);
    const std::int64_t limit = std::int64_t{1} << (40 - left);
    return clamp(value, -limit, limit) << left;
  }
  const std::int32_t right = min_of<std::int32_t>(-exponent, 62);
  const std::int64_t size = (magnitude(value) + (std::int64_t{1} << right >> 1)) >> right;
  return value < 0 ? -size : size;
}

/// `rescale` as if no integer could overflow, for any exponent, within the same bounds.
WINDROW_NOINLINE constexpr std::int64_t rescale_wide(std::int64_t value,
                                                     Multiplier multiplier) noexcept {
  if (multiplier.exponent > 0) value = shift_wide(value, multiplier.exponent);
  const std::int64_t low = ((value & highest<std::int32_t>)*multiplier.mantissa + (1 << 30)) >> 31;
  return shift_wide((value >> 31) * multiplier.mantissa + low,
                    min_of<std::int32_t>(multiplier.exponent, 0));
}

/// `check_quantization`, for arithmetic in which int16 has no zero point.
template <typename T>
constexpr Status check_centred(Quantization quantization, Subject subject) noexcept {
  if (sizeof(T) == 2 && quantization.zero_point != 0)
    return Status{Error::OutOfRange, Subject::ZeroPoint}.expecting(0, quantization.zero_point);
  return check_quantization<T>(quantization, subject);
}

/// Checks an input's quantisation and an output's.
template <typename In, typename Out = In>
constexpr Status check_quantizations(Quantization input, Quantization output) noexcept {
  WINDROW_TRY(check_quantization<In>(input, Subject::Input));
  return check_quantization<Out>(output, Subject::Output);
}

inline namespace WINDROW_ISA {

WINDROW_INLINE Ints lane_rescale_held(Ints value, Multiplier multiplier) noexcept {
  const std::int32_t limit = held_limit(multiplier);
  return lane_rescale(lane_clamp(value, splat(-limit), splat(limit)), multiplier);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
