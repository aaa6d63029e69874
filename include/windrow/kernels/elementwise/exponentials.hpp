/// \file
/// The curves that stand on `e^x` or on its inverse, without the maths library.
#pragma once

#include <windrow/core/exponential.hpp>
#include <windrow/kernels/elementwise/signs.hpp>
#include <windrow/simd/exp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct ExpCurve {
  static constexpr bool has_int16_table = true;

  static constexpr double real(double x) noexcept { return exponential(x); }
  WINDROW_INLINE static Floats lanewise(Floats x) noexcept { return lane_exp(x); }
};

struct LogCurve {
  static constexpr bool has_int16_table = true;

  static constexpr double real(double x) noexcept { return x > 0 ? logarithm(x) : lowest<double>; }
  WINDROW_INLINE static Floats lanewise(Floats x) noexcept { return lane_log(x); }
};

/// `alpha * (e^x - 1)` below 0.
struct EluCurve {
  float alpha;

  [[nodiscard]] constexpr Status check() const noexcept {
    return check_factor(alpha, Subject::Alpha);
  }

  [[nodiscard]] constexpr double real(double x) const noexcept {
    return x < 0 ? double(alpha) * (exponential(x) - 1) : x;
  }

  [[nodiscard]] WINDROW_INLINE Floats lanewise(Floats x) const noexcept {
    return lane_select(x < splat(0.0F), splat(alpha) * (lane_exp(x) - splat(1.0F)), x);
  }
};

/// `x` times the chance that a normal variable lies below it.
struct GeluCurve {
  std::int32_t is_approximate;  ///< Whether that is taken as the logistic function of a cubic.

  [[nodiscard]] constexpr double real(double x) const noexcept {
    const double square = x * x;
    if (is_approximate != 0)
      return x / (1 + exponential(-x * (linear + as_rounded(cubic * square))));
    if (square > 40) return max_of(x, 0.0);
    // The integral of the density from 0, as a series with no negative term.
    double sum = 0;
    double term = square;
    for (int n = 3; term > sum * 0x1p-44; n += 2) sum += std::exchange(term, term * square / n);
    return x / 2 + sum * exponential(-square / 2) / 2.5066282746310002;
  }

  [[nodiscard]] WINDROW_INLINE Floats lanewise(Floats x) const noexcept {
    const Floats one = splat(1.0F);
    if (is_approximate != 0) {
      const Floats factor = multiply_add(x * x, splat(-static_cast<float>(cubic)),
                                         splat(-static_cast<float>(linear)));
      return lane_divide(x, one + lane_exp(x * factor));
    }
    // The chance of either tail, within 1e-7: Abramowitz and Stegun, 26.2.17.
    const Floats t = lane_divide(one, multiply_add(lane_magnitude(x), splat(0.2316419F), one));
    Floats series = splat(0.0F);
    for (const float factor :
         {1.330274429F, -1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F})
      series = (series + splat(factor)) * t;
    const Floats tail = series * splat(0.398942280F) * lane_exp(x * x * splat(-0.5F));
    return x * lane_select(x < splat(0.0F), tail, one - tail);
  }

 private:
  static constexpr double linear = 1.5957691216057308;  // 2 * sqrt(2 / pi)
  static constexpr double cubic = 0.044715 * linear;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
