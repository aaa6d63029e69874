/// \file
/// Rounding to the nearest integer.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Ints lane_nearest(Floats value) noexcept { return {nearest(value.data)}; }

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
