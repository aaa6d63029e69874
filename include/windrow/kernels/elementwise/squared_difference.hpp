/// \file
/// `(a - b)^2`, plain and quantised.
#pragma once

#include <windrow/kernels/elementwise/on_steps.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct SquaredGap {
  template <typename T>
  WINDROW_INLINE static constexpr T of(T a, T b) noexcept {
    return (a - b) * (a - b);
  }
};

/// TensorFlow Lite's formula. Each operand is given `headroom` fraction bits, and brought to twice
/// the larger scale.
template <int headroom>
struct StepSquaredGap {
  Multiplier a_scale;
  Multiplier b_scale;
  Multiplier out_scale;

  static constexpr StepSquaredGap make(const BinaryQuantization& quantization) noexcept {
    const auto& [a, b, out] = quantization;
    const double shared = 2 * double(max_of(a.scale, b.scale));
    return {split(double(a.scale) / shared), split(double(b.scale) / shared),
            double_ratio(shared * shared / (double(out.scale) * (1 << 2 * headroom)))};
  }

  constexpr std::int32_t operator()(std::int32_t a, std::int32_t b) const noexcept {
    return rescale_held(
        SquaredGap::of(rescale(a << headroom, a_scale), rescale(b << headroom, b_scale)),
        out_scale);
  }

  WINDROW_INLINE Ints operator()(Ints a, Ints b) const noexcept {
    return lane_rescale_held(
        SquaredGap::of(lane_rescale(a * splat<std::int32_t>(1 << headroom), a_scale),
                       lane_rescale(b * splat<std::int32_t>(1 << headroom), b_scale)),
        out_scale);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
