/// \file
/// Powers of floats and of integers, without the maths library.
#pragma once

#include <windrow/core/exponential.hpp>
#include <windrow/simd/isa.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `base^exponent` by squaring.
template <typename T>
constexpr T whole_power(T base, std::uint32_t exponent) noexcept {
  T result = 1;
  for (; exponent != 0; exponent /= 2, base *= base)
    if (exponent % 2 != 0) result *= base;
  return result;
}

/// As `pow`. It works in double, so that a result that a float can hold is exact.
inline float real_power(float base, float exponent) noexcept {
  const auto size = double(magnitude(base));
  const bool is_huge = !(magnitude(exponent) < 0x1p24F);  // All such are even.
  const std::int32_t whole = is_huge ? 0 : static_cast<std::int32_t>(exponent);
  const bool is_whole = is_huge || static_cast<float>(whole) == exponent;
  if (is_whole && !is_huge) {
    const double power = whole_power(double(base), static_cast<std::uint32_t>(magnitude(whole)));
    return static_cast<float>(whole < 0 ? 1 / power : power);
  }
  if (base == 1) return 1;
  if (base != base || exponent != exponent) return base + exponent;
  if (size == 0 || size > double(highest<float>))
    return (size == 0) == (exponent > 0) ? 0 : unbounded<float>;
  if (base < 0 && !is_whole) return std::numeric_limits<float>::quiet_NaN();
  return size == 1 ? 1 : static_cast<float>(exponential(double(exponent) * logarithm(size)));
}

/// An integer power wraps, and one with a negative exponent goes towards zero.
template <typename T>
struct Raising {
  constexpr T operator()(T base, T exponent) const noexcept {
    if constexpr (std::is_floating_point_v<T>) {
      return real_power(base, exponent);
    } else {
      if (exponent < 0 && base != 1 && base != -1) return 0;
      return static_cast<T>(
          whole_power(static_cast<std::uint32_t>(base), static_cast<std::uint32_t>(exponent)));
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
