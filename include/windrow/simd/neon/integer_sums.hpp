/// \file
/// Saturating sums, and bytes widened to 16 bits.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
requires(sizeof(T) < 4) WINDROW_INLINE Vector<T> lane_saturating_sum(Vector<T> a, Vector<T> b)
noexcept { return xsimd::sadd(a, b); }

WINDROW_INLINE Vector<std::int16_t> load_halfwords(const std::uint8_t* from) noexcept {
  return vreinterpretq_s16_u16(vmovl_u8(vld1_u8(from)));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
