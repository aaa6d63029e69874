/// \file
/// What one lane does, for the tails of every back end.
#pragma once

#include <windrow/core/fixed_point.hpp>
#include <windrow/simd/target.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Integers wrap, as vector lanes do.
template <typename T>
constexpr T wrapping_sum(T a, T b) noexcept {
  if constexpr (std::is_floating_point_v<T>) {
    return a + b;
  } else {
    using Bits = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Bits>(a) + static_cast<Bits>(b));
  }
}

/// The nearest value that the narrower `T` can hold.
template <typename T>
constexpr T saturate(std::int32_t value) noexcept {
#if defined(WINDROW_SIMD_DSP) || defined(WINDROW_SIMD_HELIUM)
  if constexpr (sizeof(T) < 4) {
    if (!std::is_constant_evaluated()) {
      if constexpr (std::is_signed_v<T>)
        return static_cast<T>(__builtin_arm_ssat(value, 8 * sizeof(T)));
      return static_cast<T>(__builtin_arm_usat(value, 8 * sizeof(T)));
    }
  }
#endif
  return static_cast<T>(clamp<std::int32_t>(value, lowest<T>, highest<T>));
}

template <typename T>
constexpr T saturating_sum(T a, T b) noexcept {
  if constexpr (sizeof(T) < 4) {
    return saturate<T>(a + b);
  } else {
    T sum = a;
    return checked_add(sum, b) ? sum : a < 0 ? lowest<T> : highest<T>;
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
