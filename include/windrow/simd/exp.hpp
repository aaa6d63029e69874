/// \file
/// `e^x`, its inverse and `tanh` for a vector of floats, without the maths library.
#pragma once

#include <windrow/core/strict_float.hpp>
#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `x * 2^n`, rounded once, for `x` near 1 and `n` up to 250 in size.
WINDROW_INLINE Floats lane_scale(Floats x, Ints n) noexcept {
#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512
  return _mm512_scalef_ps(x, to_floats(n));
#else
  // In two halves, since 2^n itself may lie beyond the normal floats.
  const auto two_to_the = [](Ints power) {
    return lane_bit_cast<float>((power + splat<std::int32_t>(127)) << 23);
  };
  const Ints half = n >> 1;
  return lane_as_written(x * two_to_the(half)) * two_to_the(n - half);
#endif
}

/// From the constant term up. The terms are paired, so that half as many steps wait for each other.
WINDROW_INLINE Floats polynomial(Floats x, Floats square, const float (&factor)[6]) noexcept {
  const auto pair = [&](int i) { return multiply_add(splat(factor[i + 1]), x, splat(factor[i])); };
  return multiply_add(multiply_add(pair(4), square, pair(2)), square, pair(0));
}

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

  const Floats square = rest * rest;
  const Floats series = polynomial(
      rest, square, {1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720, 1.0F / 5040});
  return lane_scale(lane_as_written(multiply_add(series, square, rest)) + splat(1.0F), n);
}

/// Within 2 ulp. Of 0 it is minus infinity, and of a negative number NaN.
WINDROW_INLINE Floats lane_log(Floats x) noexcept {
  // x = 2^n * (1 + rest), where 1 + rest is between the roots of a half and of two.
  const auto is_subnormal = x < splat(0x1p-126F);
  const Ints bits = lane_bit_cast<std::int32_t>(lane_select(is_subnormal, x * splat(0x1p24F), x));
  const Ints n = (bits - splat<std::int32_t>(0x3F3504F3)) >> 23;
  const Floats rest = lane_as_written(lane_bit_cast<float>(bits - (n << 23)) - splat(1.0F));
  const Floats octaves = to_floats(n) - lane_select(is_subnormal, splat(24.0F), splat(0.0F));

  // log(1 + rest) = 2 atanh(s), and 2 s = rest - s * rest.
  const Floats s = lane_divide(rest, rest + splat(2.0F));
  const Floats square = s * s;
  Floats series = splat(2.0F / 9);
  const auto next_term = [&](float factor) {
    series = multiply_add(series, square, splat(factor));
  };
  next_term(2.0F / 7);
  next_term(2.0F / 5);
  next_term(2.0F / 3);
  const Floats near_one = multiply_add(s, series * square - rest, rest);
  const Floats result = multiply_add(octaves, splat(0.693147181F), near_one);

  if constexpr (has_fast_math) return result;
  const Floats infinity = splat(unbounded<float>);
  const Floats below = lane_select(x == splat(0.0F), splat(-unbounded<float>), infinity - infinity);
  return lane_select(x > splat(0.0F), lane_select(x == infinity, x, result), below);
}

/// Within 4 ulp, also near zero.
WINDROW_INLINE Floats lane_tanh(Floats x) noexcept {
  x = lane_clamp(x, splat(-10.0F), splat(10.0F));

  // 2 x = n * ln 2 + 2 * rest, and the low bits of `shifted` are the exponent of 2^n.
  const Floats rounder = splat(0x1.8p23F + 127);
  const Floats shifted = lane_as_written(multiply_add(x, splat(2.88539008F), rounder));
  const Floats power = lane_bit_cast<float>(lane_bit_cast<std::int32_t>(shifted) << 23);
  const Floats rest = multiply_add(lane_as_written(shifted - rounder), splat(-0.346573590F), x);

  // Half of e^(2 x) - 1, which does not cancel.
  const Floats square = rest * rest;
  const Floats series =
      polynomial(rest, square, {1, 2.0F / 3, 1.0F / 3, 2.0F / 15, 2.0F / 45, 4.0F / 315});
  const Floats half = multiply_add(multiply_add(series, square, rest), power,
                                   lane_as_written(multiply_add(power, splat(0.5F), splat(-0.5F))));
  return lane_divide(half, lane_as_written(half) + splat(1.0F));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
