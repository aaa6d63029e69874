/// \file
/// Rounding halves away from zero.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Ints lane_nearest(Floats value) noexcept {
  const Ints bits = lane_bit_cast<std::int32_t>(value);
  const Ints size = bits & splat(highest<std::int32_t>);
  const Ints held = lane_min(size, lane_bit_cast<std::int32_t>(splat(0x1p30F)));
  // Adding a whole half would carry the float just below 0.5 up to 1.
  const Ints whole = lane_truncate(lane_bit_cast<float>(held) + splat(0x1.fffffep-2F));
  const Ints sign = bits >> 31;
  const auto is_nan = size > splat<std::int32_t>(0x7F800000);
  return lane_select(is_nan, Ints{}, (whole ^ sign) - sign);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
