/// \file
/// Table look-ups in registers.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index translated_bytes = 16;

WINDROW_INLINE void translate_bytes(const Byte* table, const Byte* from, Byte* to) noexcept {
  // One instruction covers a quarter of the table, and leaves the lanes that lie outside it.
  const uint8x16_t index = vld1q_u8(from);
  uint8x16_t found = vqtbl4q_u8(vld1q_u8_x4(table), index);
#pragma GCC unroll 3
  for (int start = 64; start < 256; start += 64)
    found = vqtbx4q_u8(found, vld1q_u8_x4(table + start),
                       vsubq_u8(index, vdupq_n_u8(static_cast<Byte>(start))));
  vst1q_u8(to, found);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
