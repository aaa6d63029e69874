/// \file
/// Saturating sums, and bytes widened to 16 bits.
#pragma once

#include <concepts>
#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <std::integral T>
WINDROW_INLINE Vector<T> lane_saturating_sum(Vector<T> a, Vector<T> b) noexcept {
  return {vqaddq(a.data, b.data)};
}

WINDROW_INLINE Vector<std::int16_t> load_halfwords(const std::uint8_t* from) noexcept {
  return {vreinterpretq_s16_u16(vldrbq_u16(from))};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
