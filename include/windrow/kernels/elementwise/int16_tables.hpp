/// \file
/// Functions of int16 that interpolate in a table, with TensorFlow Lite's results. A table is bytes
/// at any alignment, so that a compiler can fill it and read it.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/core/exponential.hpp>
#include <windrow/core/fixed_point.hpp>

namespace windrow::detail {

/// The nearest whole number, halves away from zero, for a size below 2^52.
constexpr double nearest_whole(double x) noexcept {
  return static_cast<double>(static_cast<std::int64_t>(as_rounded(x) + (x < 0 ? -0.5 : 0.5)));
}

/// Spreads `gain * f(x)`, from `low` to `high`, over all the values of int16.
struct Interpolation {
  static constexpr Index entries = 513;

  double low;
  double high;
  double gain;

  /// Each entry takes half of the error that a straight line has between it and the next. `f`
  /// gives `lowest<double>` or `highest<double>` where it has no value.
  [[nodiscard]] constexpr std::int16_t entry(Index index, double (*f)(double)) const noexcept {
    const auto at = [&](double position) {
      const double y = f(low + position * (high - low) / 512);
      if (magnitude(y) == highest<double>) return (y < 0 ? -32768.0 : 32767.0) * 65536 / 65535;
      return gain * clamp(y, -0x1p40 / gain, 0x1p40 / gain);
    };
    const auto here = static_cast<double>(index);
    double value = nearest_whole(at(here));
    if (index + 1 < entries) {
      const double on_line = nearest_whole((as_rounded(at(here + 1)) + value) / 2);
      value -= nearest_whole((on_line - nearest_whole(at(here + 0.5))) / 2);
    }
    return static_cast<std::int16_t>(clamp(value, -32768.0, 32767.0));
  }

  static constexpr std::int16_t look_up(const Byte* table, std::int32_t x) noexcept {
    const Byte* const at = table + 2 * (256 + (x >> 7));
    const std::int32_t left = load<std::int16_t>(at);
    return static_cast<std::int16_t>(left +
                                     (((load<std::int16_t>(at + 2) - left) * (x & 127) + 64) >> 7));
  }
};

/// The logistic function or the hyperbolic tangent, in steps of 2^-15. They share a table.
struct Int16Sigmoid {
  static constexpr Index entries = 256;

  std::int32_t is_tanh;
  std::int32_t multiplier;  ///< With `shift`, brings a value to steps of 2^-12 / 3.
  std::int32_t shift;

  /// `exponent` is that of the scale, if it counts as a power of two.
  static constexpr Int16Sigmoid make(bool is_tanh, float scale, std::int32_t exponent) noexcept {
    if (exponent == -12 || (is_tanh && exponent == -11)) return {is_tanh, 3 << (exponent + 12), 0};
    double ratio = double(scale) * 12288;
    std::int32_t shift = 0;
    for (; ratio <= 16383.5 && shift < 31; ++shift) ratio *= 2;
    return {is_tanh, static_cast<std::int32_t>(min_of(ratio, 0x1p30)), shift};
  }

  /// The logistic function at `index / 24`, with 16 fraction bits.
  static constexpr std::uint16_t entry(Index index) noexcept {
    const auto at = [index](double further) {
      return 65536 / (1 + exponential(-(static_cast<double>(index) + further) / 24));
    };
    if (index + 1 == entries) return 65535;
    return static_cast<std::uint16_t>(nearest_whole(at(0) + (at(0.5) - (at(0) + at(1)) / 2) / 2));
  }

  [[nodiscard]] constexpr std::int16_t look_up(const Byte* table, std::int32_t x) const noexcept {
    const std::int64_t v =
        (std::int64_t{x} * multiplier + (std::int64_t{1} << shift >> 1)) >> shift;
    const int fraction_bits = is_tanh != 0 ? 8 : 9;
    std::int32_t t = is_tanh != 0 ? 65535 << 8 : 32767 << 10;
    if (const std::int64_t index = magnitude(v) >> fraction_bits; index + 1 < entries) {
      const std::int32_t left = load<std::uint16_t>(table + 2 * index);
      const auto fraction = static_cast<std::int32_t>(magnitude(v) - (index << fraction_bits));
      t = (left << fraction_bits) + fraction * (load<std::uint16_t>(table + 2 * index + 2) - left);
    }
    if (is_tanh != 0)
      return static_cast<std::int16_t>((v < 0 ? (1 << 23) - t + 127 : t - (1 << 23) + 128) >> 8);
    return static_cast<std::int16_t>((v < 0 ? (1 << 25) - t + 511 : t + 512) >> 10);
  }
};

}  // namespace windrow::detail
