/// \file
/// Shuffles of bytes.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr bool has_streaming_stores = false;
template <Index bytes>
inline constexpr bool shuffles_across = false;
inline constexpr Index pick_width = 16;

WINDROW_INLINE uint8x16_t look_up(const Byte* from, const Byte* index) noexcept {
  return vqtbl1q_u8(vld1q_u8(from), vld1q_u8(index));
}

WINDROW_INLINE uint8x16_t look_up(const Byte* from, Index /*next*/, const Byte* index) noexcept {
  return look_up(from, index);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
