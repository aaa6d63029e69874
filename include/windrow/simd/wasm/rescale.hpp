/// \file
/// Without a shift by lanes, merging the two roundings gains little.
#pragma once

#include <windrow/simd/rescale.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

using RectifiedRescaler = Rescaler;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
