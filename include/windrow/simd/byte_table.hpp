/// \file
/// Replaces a block of bytes with their entries in a table of 256.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

#if defined(WINDROW_SIMD_HELIUM)

inline constexpr Index translated_bytes = 16;

WINDROW_INLINE void translate_bytes(const Byte* table, const Byte* from, Byte* to) noexcept {
  vstrbq_u8(to, vldrbq_gather_offset_u8(table, vldrbq_u8(from)));
}

#elif defined(WINDROW_SIMD_NEON)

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

#else

inline constexpr Index translated_bytes = is_application_core ? 16 : 1;

WINDROW_INLINE void translate_bytes(const Byte* table, const Byte* from, Byte* to) noexcept {
#pragma GCC unroll 16
  for (Index i = 0; i < translated_bytes; ++i) to[i] = table[from[i]];
}

#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
