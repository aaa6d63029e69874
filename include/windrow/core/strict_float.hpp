/// \file
/// Float arithmetic that stays as it is written under `-Ofast` and `-ffast-math`.
#pragma once

#include <initializer_list>
#include <windrow/core/arithmetic.hpp>

namespace windrow::detail {

/// Whether the compiler may regroup sums and products, divide by multiplying, or take every number
/// to be finite.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    __FINITE_MATH_ONLY__
inline constexpr bool has_fast_math = true;
#else
inline constexpr bool has_fast_math = false;
#endif

/// The far end of a range that is open. Infinite, so that infinities survive a clamp, except where
/// to compare with infinity is undefined.
#if __FINITE_MATH_ONLY__
template <typename T>
inline constexpr T unbounded = highest<T>;
#else
template <typename T>
inline constexpr T unbounded = std::is_floating_point_v<T> ? std::numeric_limits<T>::infinity()
                                                           : highest<T>;
#endif

template <typename T>
WINDROW_INLINE T through_memory(T value) noexcept {
  const volatile T stored = value;
  return stored;
}

/// `value`, which the compiler must round now, and cannot fuse or regroup with what follows.
template <typename T>
constexpr T as_rounded(T value) noexcept {
  return std::is_constant_evaluated() ? value : through_memory(value);
}

/// `as_rounded`, but free without fast maths. So it does not keep a product out of a sum.
template <typename T>
WINDROW_INLINE constexpr T as_written(T value) noexcept {
  return has_fast_math ? as_rounded(value) : value;
}

/// Correctly rounded.
template <typename T>
WINDROW_INLINE constexpr T quotient(T a, T b) noexcept {
  return as_written(as_written(a) / as_written(b));
}

/// `low <= high`, which is false if either is NaN. For checking what a file or a caller gives.
WINDROW_INLINE constexpr bool is_at_most(float low, float high) noexcept {
  if constexpr (has_fast_math)
    for (const float value : {low, high})
      if (as_rounded(__builtin_bit_cast(std::uint32_t, value)) << 1 > 0xFF000000) return false;
  return as_written(low) <= as_written(high);
}

WINDROW_INLINE constexpr bool is_between(float value, float low, float high) noexcept {
  return is_at_most(low, value) && is_at_most(value, high);
}

}  // namespace windrow::detail
