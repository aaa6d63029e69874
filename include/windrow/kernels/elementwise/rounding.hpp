/// \file
/// Floats to whole numbers, without the maths library.
#pragma once

#include <windrow/kernels/elementwise/signs.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// To the nearest, with halves going to even; and from there so far, if that lies on either side.
struct RoundingCurve {
  float if_above = 0;
  float if_below = 0;

  [[nodiscard]] WINDROW_INLINE Floats lanewise(Floats x) const noexcept {
    const Floats whole_from = splat(0x1p23F);
    const Floats size = lane_magnitude(x);
    const Floats rounded = lane_as_written(size + whole_from) - whole_from;
    const Floats nearest = lane_with_sign(lane_select(size < whole_from, rounded, size), x);
    const Floats move = lane_select(nearest > x, splat(if_above),
                                    lane_select(nearest < x, splat(if_below), splat(0.0F)));
    return lane_with_sign(lane_magnitude(nearest + move), x);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
