/// \file
/// Quotients and remainders beyond the plain one of floats. An integer that is divided by 0 gives
/// 0, and the lowest one over -1 wraps.
#pragma once

#include <windrow/core/fixed_functions.hpp>
#include <windrow/kernels/elementwise/on_steps.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A quotient that goes towards zero, and what it leaves.
template <typename T>
struct Divided {
  T whole;
  T rest;

  static constexpr Divided of(T a, T b) noexcept {
    if (b == 0) return {0, 0};
    if (b == -1) return {a == lowest<T> ? a : -a, 0};
    return {a / b, a % b};
  }

  /// The same for the quotient that goes down.
  static constexpr Divided floored(T a, T b) noexcept {
    const auto [whole, rest] = of(a, b);
    if (rest != 0 && (rest < 0) != (b < 0)) return {whole - 1, rest + b};
    return {whole, rest};
  }
};

/// `fmod`, which is exact, without the maths library.
inline float exact_remainder(float a, float b) noexcept {
  if (b == 0 || b != b || !(magnitude(a) <= highest<float>))
    return std::numeric_limits<float>::quiet_NaN();
  if (magnitude(a) < magnitude(b)) return a;
  struct Parts {
    std::uint32_t digits;
    std::int32_t exponent;
  };
  const auto parts = [](float x) {
    const auto bits = std::bit_cast<std::uint32_t>(x) << 1 >> 1;
    const auto below = max_of<std::uint32_t>(bits >> 23, 1) - 1;
    return Parts{bits - (below << 23), static_cast<std::int32_t>(below)};
  };
  const Parts top = parts(a);
  const Parts bottom = parts(b);
  std::uint32_t rest = top.digits % bottom.digits;
  for (std::int32_t left = top.exponent - bottom.exponent; left > 0; left -= 8)
    rest = (rest << min_of<std::int32_t>(left, 8)) % bottom.digits;
  const float size =
      static_cast<float>(rest) * quotient(magnitude(b), static_cast<float>(bottom.digits));
  return a < 0 ? -size : size;
}

template <typename T>
struct WholeQuotient {
  Bounds<T> bounds;

  constexpr T operator()(T a, T b) const noexcept {
    return clamp(Divided<T>::of(a, b).whole, bounds.low, bounds.high);
  }
};

template <typename T>
struct FloorQuotient {
  constexpr T operator()(T a, T b) const noexcept {
    if constexpr (std::is_integral_v<T>) {
      return Divided<T>::floored(a, b).whole;
    } else {
      // In double, since a float quotient may round up to a whole number.
      const double exact = quotient(double(a), double(b));
      if (!(magnitude(exact) < 0x1p52) || exact == 0) return static_cast<T>(exact);
      const auto whole = static_cast<std::int64_t>(exact);
      return static_cast<T>(whole - (static_cast<double>(whole) > exact ? 1 : 0));
    }
  }
};

/// It has the sign of the divisor.
template <typename T>
struct FloorRemainder {
  constexpr T operator()(T a, T b) const noexcept {
    if constexpr (std::is_integral_v<T>) {
      return Divided<T>::floored(a, b).rest;
    } else {
      const T rest = exact_remainder(a, b);
      return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    }
  }
};

/// TensorFlow Lite's formula for bytes. A quotient by 0 saturates, unless it is of 0.
struct StepQuotient {
  Multiplier scale;

  static constexpr StepQuotient make(const BinaryQuantization& quantization) noexcept {
    const auto& [a, b, out] = quantization;
    return {float_ratio(a.scale, max_of(b.scale * out.scale, 0x1p-126F))};
  }

  constexpr std::int32_t operator()(std::int32_t a, std::int32_t b) const noexcept {
    if (b == 0) return a * 256;
    const std::int32_t top = b < 0 ? -a : a;
    const auto bottom = static_cast<std::uint32_t>(magnitude(b));
    const int top_room = std::countl_zero(static_cast<std::uint32_t>(top < 0 ? ~top : top)) - 1;
    const int bottom_room = std::countl_zero(bottom) - 1;
    const std::int32_t inverse =
        fixed_half_reciprocal(static_cast<std::int32_t>(bottom << bottom_room));
    const std::int32_t ratio = high_product(high_product(top << top_room, inverse), scale.mantissa);
    return nearest_value<std::int16_t>(
        shift_wide(ratio, scale.exponent + bottom_room - 30 - top_room));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
