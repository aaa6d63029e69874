/// \file
/// TensorFlow Lite's integer rescaling, which rounds twice, and the constants that it needs.
/// Free of `<cmath>`, so that the compiler and the run time compute the same bits.
#pragma once

#include <bit>
#include <windrow/core/arithmetic.hpp>
#include <windrow/core/quantization.hpp>
#include <windrow/core/status.hpp>
#include <windrow/core/strict_float.hpp>

namespace windrow::detail {

/// The real number `mantissa * 2^(exponent - 31)`, with the mantissa 0 or in [2^30, 2^31).
struct Multiplier {
  std::int32_t mantissa;
  std::int32_t exponent;
};

/// The `Multiplier` nearest to a finite `ratio >= 0`; zero below 2^-32.
constexpr Multiplier split(double ratio) noexcept {
  const auto bits = __builtin_bit_cast(std::uint64_t, ratio);
  const std::uint64_t significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
  const auto rounded = static_cast<std::uint32_t>((significand + (1ULL << 21)) >> 22);
  const std::uint32_t carry = rounded >> 31;
  const std::int32_t exponent = static_cast<std::int32_t>((bits >> 52 & 0x7FF) + carry) - 1022;
  if (exponent < -31) return {0, 0};
  return {static_cast<std::int32_t>(rounded >> carry), exponent};
}

/// `split(double(a) * b / c)` by integers, so that firmware links no software doubles. `c` is a
/// usable scale, and the others are not negative. An infinite `a` gives an exponent past any limit.
WINDROW_NOINLINE constexpr Multiplier split_quotient(float a, float b, float c) noexcept {
  std::int32_t exponent = 0;
  const auto significand = [&exponent](float value, std::int32_t sign) {
    const std::uint32_t bits = __builtin_bit_cast(std::uint32_t, value) & 0x7FFFFFFF;
    const auto biased = static_cast<std::int32_t>(bits >> 23);
    exponent += sign * (biased == 255 ? 1024 : max_of<std::int32_t>(biased, 1));
    return (bits & 0x7FFFFF) | (biased > 0 ? 0x800000U : 0);
  };
  std::uint64_t digits = std::uint64_t{significand(a, 1)} * significand(b, 1);
  const std::uint32_t divisor = significand(c, -1);
  if (digits == 0) return {0, 0};
  // A byte at a time, until there is a bit more than a double has.
  std::uint64_t quotient = 0;
  for (std::uint32_t rest = 0; quotient >> 53 == 0; digits <<= 8, exponent -= 8) {
    rest = rest << 8 | static_cast<Byte>(digits >> 40);
    quotient = quotient << 8 | rest / divisor;
    rest %= divisor;
  }
  for (; quotient >> 54 != 0; quotient >>= 1) ++exponent;
  // Rounded to a double's 53 bits, and then to 31.
  const auto rounded = static_cast<std::uint32_t>((quotient + 1 + (1 << 22)) >> 23);
  const std::uint32_t carry = rounded >> 31;
  exponent += static_cast<std::int32_t>(carry) + 48 + 54 - 150;
  if (exponent < -31) return {0, 0};
  return {static_cast<std::int32_t>(rounded >> carry), exponent};
}

/// `a * b / 2^31`; halves go up. The operands may not both be -2^31.
constexpr std::int32_t high_product(std::int32_t a, std::int32_t b) noexcept {
  return static_cast<std::int32_t>((std::int64_t{a} * b + (1 << 30)) >> 31);
}

/// `value / 2^shift` for a shift in [0, 31]; halves go away from zero.
constexpr std::int32_t rounding_shift(std::int32_t value, std::int32_t shift) noexcept {
  const auto mask = static_cast<std::int32_t>((std::uint32_t{1} << shift) - 1);
  return (value >> shift) + ((value & mask) > (mask >> 1) + (value < 0 ? 1 : 0) ? 1 : 0);
}

/// `value * multiplier`, for an exponent below 32. Wraps if `value << exponent` overflows.
constexpr std::int32_t rescale(std::int32_t value, Multiplier multiplier) noexcept {
  const std::int32_t left = max_of<std::int32_t>(multiplier.exponent, 0);
  return rounding_shift(high_product(value << left, multiplier.mantissa),
                        left - multiplier.exponent);
}

/// The nearest integer, halves away from zero, held to +-2^30. NaN gives 0.
constexpr std::int32_t nearest(float value) noexcept {
  if (!(magnitude(value) < 0x1p30F)) return value > 0 ? 1 << 30 : value < 0 ? -(1 << 30) : 0;
  const auto whole = static_cast<std::int32_t>(value);
  const float fraction = as_written(value - static_cast<float>(whole));
  return whole + (fraction >= 0.5F ? 1 : 0) - (fraction <= -0.5F ? 1 : 0);
}

/// Any normal, positive float: converters give a dead branch a tiny scale, and a mask a huge one.
constexpr bool is_usable_scale(float scale) noexcept {
  return is_between(scale, 0x1p-126F, highest<float>);
}

/// Checks the scale, and that `T` can hold the zero point.
template <typename T>
constexpr Status check_quantization(Quantization quantization, Subject subject) noexcept {
  if (!quantization.is_quantized()) return Status{Error::NotQuantized, subject};
  if (!is_usable_scale(quantization.scale)) return Status{Error::BadScale, subject};
  if (quantization.zero_point < lowest<T> || quantization.zero_point > highest<T>)
    return Status{Error::OutOfRange, Subject::ZeroPoint}.given(quantization.zero_point);
  return {};
}

/// The closed range that a result is clamped to.
template <typename T>
struct Bounds {
  T low;
  T high;
};

/// For plain numbers.
template <typename T>
constexpr Bounds<T> bounds_of(Activation activation) noexcept {
  constexpr bool is_float = std::is_floating_point_v<T>;
  constexpr T top = unbounded<T>;
  constexpr T bottom = is_float ? static_cast<T>(-top) : lowest<T>;
  switch (activation) {
    case Activation::Relu: return {0, top};
    case Activation::ReluN1To1: return {static_cast<T>(std::is_signed_v<T> ? -1 : 0), 1};
    case Activation::Relu6: return {0, 6};
    case Activation::None: break;
  }
  return {bottom, top};
}

/// The stored values of type `T` that stand for the ends of `real`.
template <typename T>
constexpr Bounds<std::int32_t> quantized_bounds(Bounds<float> real, Quantization output) noexcept {
  const auto stored = [output](float value) {
    // Past every type's range, and a quotient that overflows is no constant.
    const bool is_open = !(magnitude(value) * 0x1p-30F < output.scale);
    const std::int32_t steps =
        is_open ? (value < 0 ? -(1 << 30) : 1 << 30) : nearest(quotient(value, output.scale));
    return clamp<std::int32_t>(output.zero_point + steps, lowest<T>, highest<T>);
  };
  return {stored(real.low), stored(real.high)};
}

template <typename T>
constexpr Bounds<std::int32_t> quantized_bounds(Activation activation,
                                                Quantization output) noexcept {
  return quantized_bounds<T>(bounds_of<float>(activation), output);
}

}  // namespace windrow::detail
