/// \file
/// `expf` and `tanhf`, for the tables that TensorFlow Lite fills with them. The GNU C library does
/// not always give the nearest float, so these approximate and round at the same places as it does.
#pragma once

#include <initializer_list>
#include <windrow/core/exponential.hpp>
#include <windrow/core/fixed_point.hpp>

namespace windrow::detail {

/// `e^x`, with `x` held to [-80, 80]: a power of 2^(1/32), times a cubic in what is left.
constexpr float single_exponential(float x) noexcept {
  const double octaves = as_rounded(double(clamp(x, -80.0F, 80.0F)) / ln2);
  const double coarse = nearest(static_cast<float>(32 * octaves)) / 32.0;
  const double rest = octaves - coarse;
  double cubic = 0x1.c6af84b912394p-5;
  for (const double factor : {0x1.ebfce50fac4f3p-3, 0x1.62e42ff0c52d6p-1, 1.0})
    cubic = as_rounded(cubic * rest) + factor;
  return as_rounded(static_cast<float>(exponential(coarse * ln2) * cubic));
}

/// `e^x - 1`, for `x` from -2 to 20.
constexpr float exponential_less_one(float x) noexcept {
  const std::int32_t octaves = nearest(x * 1.44269504F);
  const double wide_rest = double(x) - as_rounded(octaves * ln2);
  const auto rest = as_rounded(static_cast<float>(wide_rest));
  const double half_square = as_rounded(double(rest) * double(rest) / 2);
  const double tail = exponential_less_linear(wide_rest) + (wide_rest - double(rest)) - half_square;
  const float curved =
      as_rounded(static_cast<float>(half_square)) + as_rounded(static_cast<float>(tail));
  const float less_one = as_rounded(rest + as_rounded(curved));

  const auto power = __builtin_bit_cast(float, (octaves + 127) << 23);
  if (octaves < -1) return as_rounded(1 + less_one) * power - 1;
  return less_one * power + as_rounded(power - 1);
}

constexpr float single_tanh(float x) noexcept {
  const float size = min_of(magnitude(x), 10.0F);
  const float t = as_rounded(exponential_less_one(size < 1 ? -2 * size : 2 * size));
  const float result = size < 1 ? quotient(-t, t + 2) : 1 - quotient(2.0F, t + 2);
  return as_written(x < 0 ? -result : result);
}

}  // namespace windrow::detail
