/// \file
/// Rounding to the nearest integer.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Ints lane_nearest(Floats value) noexcept {
  return lane_clamp(Ints{vcvtaq_s32_f32(value.data)}, splat<std::int32_t>(-(1 << 30)),
                    splat<std::int32_t>(1 << 30));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
