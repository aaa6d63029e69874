/// \file
/// Rescaling by ratios that a file may make as large as it likes. Each is held where it already
/// saturates every stored type, so nothing overflows and no result changes.
#pragma once

#include <windrow/core/fixed_point.hpp>

namespace windrow::detail {

inline constexpr double largest_ratio = 0x1p17;

/// The ratio as float division gives it, which is how TensorFlow Lite takes most of them.
constexpr Multiplier float_ratio(float numerator, float denominator) noexcept {
  const double ratio = quotient(double{magnitude(as_written(numerator))}, double{denominator});
  const Multiplier size =
      split(double{as_written(static_cast<float>(min_of(ratio, largest_ratio)))});
  return {numerator < 0 ? -size.mantissa : size.mantissa, size.exponent};
}

/// `rescale` by at most `largest_ratio`. A result beyond +-2^28 is only some number beyond it.
constexpr std::int32_t rescale_held(std::int32_t value, Multiplier multiplier) noexcept {
  const std::int32_t limit = (1 << 30) >> max_of<std::int32_t>(multiplier.exponent, 0);
  return rescale(clamp(value, -limit, limit), multiplier);
}

/// Checks an input's quantisation and an output's.
template <typename In, typename Out = In>
constexpr Status check_quantizations(Quantization input, Quantization output) noexcept {
  WINDROW_TRY(check_quantization<In>(input, Subject::Input));
  return check_quantization<Out>(output, Subject::Output);
}

}  // namespace windrow::detail
