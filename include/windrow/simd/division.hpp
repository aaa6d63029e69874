/// \file
/// Correctly rounded division of floats, which `/` is not on every back end.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
#ifdef WINDROW_SIMD_NEON
  // xsimd 8.1 multiplies by an estimate of the inverse.
  return vdivq_f32(a, b);
#else
  return a / b;
#endif
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
