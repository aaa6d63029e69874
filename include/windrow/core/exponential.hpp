/// \file
/// `e^x` and its inverse, for lookup tables. No product here feeds a sum, so no compiler can fuse
/// the two, and the compiler and the run time compute the same bits.
#pragma once

#include <windrow/core/strict_float.hpp>

namespace windrow::detail {

inline constexpr double ln2 = 0.6931471805599453;

/// `e^x - 1 - x` for a size below 0.35, without cancelling.
constexpr double exponential_less_linear(double x) noexcept {
  double sum = 0;
  double term = x;
  for (int n = 2; n <= 11; ++n) sum += term = term * x / n;
  return sum;
}

/// Relative error below 2^-42. `x` may not be NaN, and is held to [-700, 700] so that the result
/// is always a normal number.
constexpr double exponential(double x) noexcept {
  const double octaves = clamp(x, -700.0, 700.0) / ln2;
  const auto whole = static_cast<std::int32_t>(octaves + (octaves < 0 ? -0.5 : 0.5));
  const double rest = as_rounded((octaves - whole) * ln2);
  return (1 + rest + exponential_less_linear(rest)) *
         __builtin_bit_cast(double, static_cast<std::uint64_t>(whole + 1023) << 52);
}

/// Of a normal, positive number. Relative error below 2^-42.
constexpr double logarithm(double x) noexcept {
  // x = 2^octaves * rest, where rest is between the roots of a half and of two.
  const auto bits = __builtin_bit_cast(std::int64_t, x);
  const std::int64_t octaves = (bits - 0x3FE6A09E667F3BCD) >> 52;
  const auto rest = __builtin_bit_cast(double, bits - (octaves << 52));
  double power = (rest - 1) / (rest + 1);
  const double square = power * power;
  double sum = power;
  for (int n = 3; n <= 15; n += 2) sum += (power *= square) / n;
  return as_rounded(static_cast<double>(octaves) * ln2) + (sum + sum);
}

}  // namespace windrow::detail
