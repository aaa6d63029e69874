/// \file
/// The exponential, the reciprocal, the inverse root and the logarithm in integers, rounded at the
/// same places as in TensorFlow Lite.
#pragma once

#include <windrow/core/fixed_point.hpp>

namespace windrow::detail {

/// With 31 fraction bits.
inline constexpr std::int32_t fixed_root_of_half = 1518500250;

/// `e^x` with 31 fraction bits, for `x <= 0` with 26.
constexpr std::int32_t fixed_exp(std::int32_t x) noexcept {
  if (x == 0) return highest<std::int32_t>;
  constexpr std::int32_t quarter = 1 << 24;
  const std::int32_t rest = (x & (quarter - 1)) - quarter;  // In [-1/4, 0).

  // Taylor's series about -1/8.
  constexpr std::int32_t third = 715827883;
  constexpr std::int32_t at_centre = 1895147668;
  const std::int32_t u = 32 * rest + (1 << 28);
  const std::int32_t square = high_product(u, u);
  const std::int32_t top =
      rounding_shift(high_product(square, square), 2) + high_product(square, u);
  const std::int32_t curve = rounding_shift(high_product(top, third) + square, 1);
  std::int32_t y = at_centre + high_product(at_centre, u + curve);

  // e^(-1/4), e^(-1/2) and so on, one for each bit of the whole quarters.
  constexpr std::int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308,
                                      39332535,   720401,     242};
  const std::int32_t* factor = factors;
  for (std::int32_t quarters = (rest - x) >> 24; quarters != 0; quarters >>= 1, ++factor)
    if ((quarters & 1) != 0) y = high_product(y, *factor);
  return y;
}

/// `1 / (2 * x)` for `x` in [1/2, 1), both with 31 fraction bits, by Newton's method.
constexpr std::int32_t fixed_half_reciprocal(std::int32_t x) noexcept {
  std::int32_t r = 1515870810 + high_product(x, -1010580540);  // 48/17 - 32/17 * x
  for (int step = 0; step < 3; ++step) r += 4 * high_product(r, (1 << 29) - high_product(x, r));
  return r >= 1 << 30 ? highest<std::int32_t> : 2 * r;
}

/// `1 / sqrt(x)`, and 1 for an `x` below 1. The mantissa may be as low as 2^27.
constexpr Multiplier fixed_inverse_root(std::int64_t x) noexcept {
  if (x <= 1) return {highest<std::int32_t>, 0};
  // Brought by a power of 4 into [2^27, 2^29).
  const std::int32_t quadruplings = (std::countl_zero(static_cast<std::uint64_t>(x)) - 35) >> 1;
  const std::int64_t normal = quadruplings < 0 ? x >> -2 * quadruplings : x << 2 * quadruplings;
  const std::int32_t half = rounding_shift(static_cast<std::int32_t>(normal >> 1), 1);
  std::int32_t y = 1 << 28;
  for (int step = 0; step < 5; ++step) {
    const std::int32_t cube = 64 * high_product(high_product(y, y), y);
    y = 8 * (high_product(3 << 27, y) - high_product(half, cube));
  }
  const std::int32_t left = max_of<std::int32_t>(quadruplings - 11, 0);
  return {high_product(y, fixed_root_of_half) << left, quadruplings - 11 - left};
}

/// The natural logarithm with 26 fraction bits, of an `x` of 1 or more that has 19.
constexpr std::int32_t fixed_log(std::int32_t x) noexcept {
  const auto spare_bits = [](std::int32_t value) {
    return std::countl_zero(static_cast<std::uint32_t>(value)) - 1;
  };
  // x = r * 2^z, with r within a quarter of an octave of 2^(-1/4).
  const std::int32_t own = spare_bits(x);
  const std::int32_t turned = spare_bits(high_product(x, fixed_root_of_half));
  const auto r = nearest_value<std::int32_t>(min_of(
      2 * std::int64_t{high_product(x << own, fixed_root_of_half)}, std::int64_t{x} << turned));
  const std::int32_t z = max_of(4 * (11 - own) + 1, 4 * (12 - turned) - 1) << 23;

  // A rational function of the distance from there.
  const auto p = static_cast<std::int32_t>((std::int64_t{r} + 1805811302) >> 1);
  const std::int32_t q = 2 * (r - 1805811301);
  const std::int32_t square = high_product(q, q);
  const std::int32_t top = high_product(q, r) + high_product(high_product(q, square), 117049297);
  const std::int32_t bottom = high_product(p, 1057819769 + q + high_product(square, 127690142)) +
                              high_product(q, 638450708);
  return 2 *
         (high_product(z, 1488522236) +
          high_product(rounding_shift(top, 6), fixed_half_reciprocal((bottom >> 1) + (1 << 30))));
}

}  // namespace windrow::detail
