/// \file
/// The rectifier whose factor for negative values is a second operand.
#pragma once

#include <windrow/kernels/elementwise/on_steps.hpp>
#include <windrow/kernels/elementwise/ramp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct Leak {
  constexpr float operator()(float x, float alpha) const noexcept { return x < 0 ? x * alpha : x; }

  static constexpr Index block = lanes<float>;
  static constexpr Index unroll = 4;

  WINDROW_INLINE void run_block(const float* in, const float* alpha, float* out) const noexcept {
    const Floats x = load_vector(in);
    store_vector(out, lane_select(x < splat(0.0F), x * load_vector(alpha), x));
  }
};

/// For int16 data, whose ratios TensorFlow Lite takes in double.
struct WideLeak {
  Slopes slopes;

  static constexpr WideLeak make(const BinaryQuantization& quantization) noexcept {
    const auto x = double(quantization.a.scale);
    const auto out = double(quantization.out.scale);
    return {{double_ratio(x / out), double_ratio(x * double(quantization.b.scale) / out)}};
  }

  template <typename Steps>
  WINDROW_INLINE constexpr Steps operator()(Steps x, Steps alpha) const noexcept {
    return slopes(x, x * alpha);
  }
};

/// For bytes. Their products need no holding, and each ratio's shift to the left joins a factor.
struct ByteLeak {
  struct Side {
    std::int32_t left;
    std::int32_t mantissa;
    std::int32_t right;

    static constexpr Side of(Multiplier ratio) noexcept {
      // From 2^10 on, every product but 0 saturates.
      return {clamp<std::int32_t>(ratio.exponent, 0, 10), ratio.mantissa,
              max_of<std::int32_t>(-ratio.exponent, 0)};
    }
  };
  Side above;
  Side below;

  static constexpr ByteLeak make(const BinaryQuantization& quantization) noexcept {
    const auto& [x, alpha, out] = quantization;
    return {Side::of(float_ratio(x.scale, out.scale)),
            Side::of(float_ratio(x.scale * alpha.scale, out.scale))};
  }

  constexpr std::int32_t operator()(std::int32_t x, std::int32_t alpha) const noexcept {
    const Side& side = x < 0 ? below : above;
    return rounding_shift(high_product((x < 0 ? x * alpha : x) << side.left, side.mantissa),
                          side.right);
  }

  WINDROW_INLINE Ints operator()(Ints x, Ints alpha) const noexcept {
    const auto is_below = x < splat<std::int32_t>(0);
    const Ints factor = lane_select(is_below, lane_shift_left(alpha, splat(below.left)),
                                    splat<std::int32_t>(1 << above.left));
    const Ints mantissa = lane_select(is_below, splat(below.mantissa), splat(above.mantissa));
    return lane_rounding_shift(lane_high_product(x * factor, mantissa),
                               lane_select(is_below, splat(below.right), splat(above.right)));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
