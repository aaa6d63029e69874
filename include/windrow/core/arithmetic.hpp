/// \file
/// Small integer helpers, overflow checks among them. None is named `min`, `max`, `abs` or
/// `round`, which Arduino and Windows define as macros.
#pragma once

#include <windrow/core/config.hpp>
#include <windrow/core/standard.hpp>

namespace windrow::detail {

template <typename T>
inline constexpr T highest = (std::numeric_limits<T>::max)();

template <typename T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();

/// Like `std::min`, gives `a` when the two are unordered.
template <typename T>
constexpr T min_of(T a, T b) noexcept {
  return b < a ? b : a;
}

/// Like `std::max`, gives `a` when the two are unordered.
template <typename T>
constexpr T max_of(T a, T b) noexcept {
  return a < b ? b : a;
}

/// NaN passes through.
template <typename T>
constexpr T clamp(T value, T low, T high) noexcept {
  return min_of(max_of(value, low), high);
}

template <typename T>
constexpr T magnitude(T value) noexcept {
  return value < 0 ? -value : value;
}

/// Whether an integer is within the range of `T`, as it is of any floating-point type.
template <typename T, typename Integer>
constexpr bool holds(Integer value) noexcept {
  if constexpr (std::numeric_limits<T>::is_integer)
    return value > 0 ? static_cast<std::uintmax_t>(value) <= static_cast<std::uintmax_t>(highest<T>)
                     : static_cast<std::intmax_t>(value) >= static_cast<std::intmax_t>(lowest<T>);
  return true;
}

/// The `T` that is nearest to an integer.
template <typename T, typename Integer>
constexpr T nearest_value(Integer value) noexcept {
  return holds<T>(value) ? static_cast<T>(value) : value > 0 ? highest<T> : lowest<T>;
}

/// For `count >= 0` and `divisor > 0`. Cannot overflow.
template <typename T>
constexpr T ceil_div(T count, T divisor) noexcept {
  return count == 0 ? 0 : (count - 1) / divisor + 1;
}

template <typename T>
constexpr T round_up(T count, T multiple) noexcept {
  return ceil_div(count, multiple) * multiple;
}

/// For a size of at most `max_bytes`, and an alignment that is a power of two.
constexpr Index align_up(Index size, Index alignment) noexcept {
  return (size + alignment - 1) & -alignment;
}

/// Adds to `total`, and returns whether the sum fits.
template <typename T, typename U>
[[nodiscard]] constexpr bool checked_add(T& total, U term) noexcept {
  return !__builtin_add_overflow(total, term, &total);
}

/// Multiplies `total`, and returns whether the product fits.
template <typename T, typename U>
[[nodiscard]] constexpr bool checked_multiply(T& total, U factor) noexcept {
  return !__builtin_mul_overflow(total, factor, &total);
}

/// The most bytes in one tensor or one arena. Half the range of `Index`, so that adding or
/// aligning two valid sizes cannot overflow.
inline constexpr Index max_bytes = highest<Index> / 2 - 4096;

}  // namespace windrow::detail
