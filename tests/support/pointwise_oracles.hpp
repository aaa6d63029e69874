/// \file
/// TensorFlow Lite's quantised element-wise operators, written from their definitions in
/// 64-bit integers. They share no code with the library, and they also build for the boards.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace windrow::test::pointwise {

using Wide = std::int64_t;

/// `value / 2^power`, with halves away from zero.
inline Wide down(Wide value, int power) {
  const Wide half = (Wide{1} << power) / 2;
  return value < 0 ? -((half - value) >> power) : (value + half) >> power;
}

struct Factor {
  Wide mantissa = 0;
  int exponent = 0;

  explicit Factor(double real) {
    mantissa = std::llround(std::frexp(real, &exponent) * 0x1p31);
    if (std::abs(mantissa) == Wide{1} << 31) {
      mantissa /= 2;
      ++exponent;
    }
    if (exponent < -31) mantissa = exponent = 0;
  }
};

/// `x * real`, rounded twice. A product beyond `most`, by default far beyond every stored type, is
/// only estimated.
inline Wide scale(Wide x, double real, Wide most = 1 << 20) {
  if (x == 0) return 0;
  if (std::abs(static_cast<double>(x) * real) > static_cast<double>(most))
    return (x < 0) == (real < 0) ? most : -most;
  const Factor factor{real};
  const Wide raised = x * (Wide{1} << std::max(factor.exponent, 0));
  return down((raised * factor.mantissa + (1 << 30)) >> 31, std::max(-factor.exponent, 0));
}

template <typename T>
T stored(Wide value) {
  return static_cast<T>(
      std::clamp<Wide>(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
}

/// `real` in whole steps.
inline Wide steps(double real) { return std::llround(std::clamp(real, -0x1p20, 0x1p20)); }

// Below, `x` and the result are stored values less their zero points, on scales `sx` and `so`.

inline Wide bounded_relu(Wide x, float sx, float so, float low, float high) {
  return std::clamp(scale(x, sx / so), steps(low / so), steps(high / so));
}

inline Wide leaky_relu(Wide x, float sx, float so, float alpha) {
  return scale(x, x >= 0 ? sx / so : sx * alpha / so);
}

/// For `so` above `sx / 128`.
inline Wide hard_swish(Wide x, float sx, float so) {
  const auto high16 = [](Wide value, const Factor& factor) {
    return (value * std::min<Wide>((factor.mantissa + (1 << 15)) >> 16, 32767) + (1 << 14)) >> 15;
  };
  const Wide v = 128 * x;
  const Factor out{sx / 128 / so};
  const Factor gate{sx / 128 / (3.0F / 32768)};
  const Wide g =
      gate.exponent > 0
          ? stored<std::int16_t>(
                2 * high16(stored<std::int16_t>(v * (Wide{1} << (gate.exponent - 1))), gate))
          : down(high16(v, gate), -gate.exponent);
  return down(((g + 32768) >> 1) * high16(v, out) / 32768, -out.exponent);
}

}  // namespace windrow::test::pointwise
