/// \file
/// The float instructions that only AArch64 has.
#pragma once

#include <windrow/simd/xsimd.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

// xsimd 8.1 only refines estimates of these, and fast maths would multiply by an inverse.
WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
  asm("fdiv %0.4s, %1.4s, %2.4s" : "=w"(a.data) : "w"(a.data), "w"(b.data));
  return a;
}

WINDROW_INLINE Floats lane_sqrt(Floats value) noexcept { return vsqrtq_f32(value); }

WINDROW_INLINE Floats multiply_add(Floats a, Floats b, Floats addend) noexcept {
  return vfmaq_f32(addend, a, b);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
