/// \file
/// Correctly rounded quotients. On NEON, xsimd 8.1 only refines estimates of them.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
#ifdef WINDROW_SIMD_NEON
  return vdivq_f32(a, b);
#else
  return a / b;
#endif
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
