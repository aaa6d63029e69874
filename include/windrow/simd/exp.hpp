/// \file
/// `e^x` for a vector of floats, without the maths library.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Within 2 ulp. Overflows to infinity, underflows to 0 and passes NaN through.
WINDROW_INLINE Floats lane_exp(Floats x) noexcept {
  x = lane_clamp(x, splat(-104.0F), splat(89.0F));

  // x = n * ln 2 + rest. Adding 1.5 * 2^23 leaves n, rounded, in the low bits of the float.
  const Floats rounder = splat(0x1.8p23F);
  const Ints n = lane_bit_cast<std::int32_t>(multiply_add(x, splat(1.44269504F), rounder)) -
                 lane_bit_cast<std::int32_t>(rounder);
  // ln 2 comes in two parts, the first so short that its product with n is exact.
  Floats rest = lane_as_written(multiply_add(to_floats(n), splat(-0x1.63p-1F), lane_as_written(x)));
  rest = multiply_add(to_floats(n), splat(2.12194440e-4F), rest);

  Floats series = splat(1.0F / 5040);
  const auto next_term = [&](float factor) { series = multiply_add(series, rest, splat(factor)); };
  next_term(1.0F / 720);
  next_term(1.0F / 120);
  next_term(1.0F / 24);
  next_term(1.0F / 6);
  next_term(1.0F / 2);
  next_term(1);
  next_term(1);

  // In two halves, since 2^n itself may lie beyond the normal floats.
  const auto two_to_the = [](Ints power) {
    return lane_bit_cast<float>((power + splat<std::int32_t>(127)) << 23);
  };
  const Ints half = n >> 1;
  return lane_as_written(series * two_to_the(half)) * two_to_the(n - half);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
