/// \file
/// Shuffles of bytes.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr bool has_streaming_stores = false;
inline constexpr bool has_wide_vectors = false;
inline constexpr Index pick_width = 16;

WINDROW_INLINE uint8x16_t look_up(const Byte* from, Index /*next*/, const Byte* index) noexcept {
  return vqtbl1q_u8(vld1q_u8(from), vld1q_u8(index));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
