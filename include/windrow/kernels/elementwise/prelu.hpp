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

struct StepLeak {
  Slopes slopes;

  /// TensorFlow Lite takes the ratios in double for int16, and in float for bytes.
  static constexpr StepLeak make(const BinaryQuantization& quantization, bool in_double) noexcept {
    const float x = quantization.a.scale;
    const float alpha = quantization.b.scale;
    const float out = quantization.out.scale;
    if (!in_double) return {{float_ratio(x, out), float_ratio(x * alpha, out)}};
    return {{double_ratio(double{x} / double{out}),
             double_ratio(double{x} * double{alpha} / double{out})}};
  }

  template <typename Steps>
  WINDROW_INLINE constexpr Steps operator()(Steps x, Steps alpha) const noexcept {
    return slopes(x, x * alpha);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
