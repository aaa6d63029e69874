/// \file
/// TensorFlow Lite's quantised addition, written from its definition in wide integers. It shares no
/// code with the library, and it also builds for the boards.
#pragma once

#include <cmath>
#include <cstdint>

namespace windrow::test {

/// A positive real factor, applied with TensorFlow Lite's two roundings.
class ReferenceFactor {
 public:
  explicit ReferenceFactor(double real) {
    mantissa_ = std::llround(std::frexp(real, &exponent_) * 0x1p31);
    if (mantissa_ == std::int64_t{1} << 31) {
      mantissa_ /= 2;
      ++exponent_;
    }
    if (exponent_ < -31) mantissa_ = exponent_ = 0;
  }

  /// For a factor below 1.
  std::int64_t operator()(std::int64_t value) const {
    return divide_by_power_of_two((value * mantissa_ + (1 << 30)) >> 31, -exponent_);
  }

  /// Halves go away from zero.
  static std::int64_t divide_by_power_of_two(std::int64_t value, int power) {
    const std::int64_t half = (std::int64_t{1} << power) / 2;
    return value < 0 ? -((half - value) >> power) : (value + half) >> power;
  }

 private:
  std::int64_t mantissa_ = 0;
  int exponent_ = 0;
};

/// `Scale` has a `scale` and a `zero_point`.
template <typename T, typename Scale>
class ReferenceSum {
 public:
  ReferenceSum(Scale a, Scale b, Scale out, int b_sign = 1)
      : a_{a}, b_{b}, out_{out}, b_sign_{b_sign} {}

  /// The stored result, saturated to `T`.
  T operator()(T a, T b) const {
    const std::int64_t sum = a_factor_((a - a_.zero_point) * headroom) +
                             b_sign_ * b_factor_((b - b_.zero_point) * headroom);
    const std::int64_t result = out_factor_(sum) + out_.zero_point;
    return static_cast<T>(result < least ? least : result > most ? most : result);
  }

 private:
  static constexpr std::int64_t headroom = sizeof(T) == 1 ? 1 << 20 : 1 << 15;
  static constexpr std::int64_t least = T(-1) > 0 ? 0 : -(1 << (8 * sizeof(T) - 1));
  static constexpr std::int64_t most = least + (1 << 8 * sizeof(T)) - 1;

  Scale a_, b_, out_;
  int b_sign_;
  double twice_larger_ = 2.0 * double{a_.scale > b_.scale ? a_.scale : b_.scale};
  ReferenceFactor a_factor_{double{a_.scale} / twice_larger_};
  ReferenceFactor b_factor_{double{b_.scale} / twice_larger_};
  ReferenceFactor out_factor_{twice_larger_ / (headroom * double{out_.scale})};
};

}  // namespace windrow::test
