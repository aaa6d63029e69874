/// \file
/// The absolute value, the negation and the sign. The lowest integer is its own negation.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/kernels/elementwise/ramp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `size`, which is not negative, with the sign of `sign`.
WINDROW_INLINE Floats lane_with_sign(Floats size, Floats sign) noexcept {
  return lane_bit_cast<float>(lane_bit_cast<std::int32_t>(size) |
                              (lane_bit_cast<std::int32_t>(sign) & splat(lowest<std::int32_t>)));
}

WINDROW_INLINE Floats lane_magnitude(Floats x) noexcept {
  return lane_bit_cast<float>(lane_bit_cast<std::int32_t>(x) & splat(highest<std::int32_t>));
}

struct AbsCurve {
  WINDROW_INLINE static Floats lanewise(Floats x) noexcept { return lane_magnitude(x); }

  static constexpr Ramp in_steps(float input_scale, float output_scale) noexcept {
    return {{float_ratio(input_scale, output_scale), float_ratio(-input_scale, output_scale)}};
  }
};

struct NegCurve {
  WINDROW_INLINE static Floats lanewise(Floats x) noexcept {
    return lane_bit_cast<float>(lane_bit_cast<std::int32_t>(x) ^ splat(lowest<std::int32_t>));
  }
};

/// NaN gives 0.
struct SignCurve {
  WINDROW_INLINE static Floats lanewise(Floats x) noexcept {
    const Floats zero = splat(0.0F);
    return lane_select(x > zero, splat(1.0F), lane_select(x < zero, splat(-1.0F), zero));
  }
};

template <typename T>
struct WholeNeg {
  constexpr T operator()(T x) const noexcept { return x == lowest<T> ? x : -x; }
};

template <typename T>
struct WholeAbs {
  constexpr T operator()(T x) const noexcept { return x < 0 ? WholeNeg<T>{}(x) : x; }
};

template <typename T>
struct WholeSign {
  constexpr T operator()(T x) const noexcept { return clamp<T>(x, -1, 1); }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
