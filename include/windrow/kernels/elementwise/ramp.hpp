/// \file
/// Quantised functions with one slope for negative values and another for the rest.
#pragma once

#include <windrow/kernels/elementwise/scale_ratios.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct Slopes {
  Multiplier above;
  Multiplier below;

  /// `x` rescaled, or where it is negative, `negative`.
  constexpr std::int32_t operator()(std::int32_t x, std::int32_t negative) const noexcept {
    return rescale_held(x < 0 ? negative : x, x < 0 ? below : above);
  }

  WINDROW_INLINE Ints operator()(Ints x, Ints negative) const noexcept {
    const auto is_below = x < splat<std::int32_t>(0);
    const auto either = [&](std::int32_t low, std::int32_t high) WINDROW_INLINE_LAMBDA {
      return lane_select(is_below, splat(low), splat(high));
    };
    const Ints limit = either(held_limit(below), held_limit(above));
    const Ints held =
        lane_clamp(lane_select(is_below, negative, x), splat<std::int32_t>(0) - limit, limit);
    return lane_rescale(held, either(below.mantissa, above.mantissa),
                        either(below.exponent, above.exponent));
  }
};

/// Slopes and a clamp, in steps. int16 has no zero point, so for that it is an operator of the
/// element-wise engine as it stands.
struct Ramp {
  using In = std::int16_t;
  using Out = std::int16_t;

  Slopes slopes;
  Bounds<std::int32_t> bounds{lowest<Out>, highest<Out>};

  constexpr Out operator()(std::int32_t x) const noexcept {
    return static_cast<Out>(clamp(slopes(x, x), bounds.low, bounds.high));
  }

  static constexpr Index block = lanes<std::int32_t>;

  WINDROW_INLINE void run_block(const In* in, Out* out) const noexcept {
    const Ints x = load_widened(in);
    store_narrowed(out, lane_clamp(slopes(x, x), splat(bounds.low), splat(bounds.high)));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
