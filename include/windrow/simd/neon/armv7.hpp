/// \file
/// What ARMv7's NEON lacks of AArch64's, so that the rest of this folder serves both.
#pragma once

#include <windrow/simd/xsimd.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

// NEON only estimates these two. The scalar unit, which shares its registers, rounds correctly.
WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
  const auto lane = [&](int i) { return quotient(a.data[i], b.data[i]); };
  return float32x4_t{lane(0), lane(1), lane(2), lane(3)};
}

WINDROW_INLINE Floats lane_sqrt(Floats value) noexcept {
  const auto lane = [&](int i) {
    float root = value.data[i];
    asm("vsqrt.f32 %0, %0" : "+t"(root));  // The built-in would call the library to set `errno`.
    return root;
  };
  return float32x4_t{lane(0), lane(1), lane(2), lane(3)};
}

WINDROW_INLINE Floats multiply_add(Floats a, Floats b, Floats addend) noexcept {
#ifdef WINDROW_SIMD_FMA
  return vfmaq_f32(addend, a, b);
#else
  return vmlaq_f32(addend, a, b);
#endif
}

// The rest have the names and meanings of AArch64's intrinsics.

WINDROW_INLINE int32x4_t vcvtaq_s32_f32(float32x4_t value) noexcept {
  // Adding a whole half would carry the float just below 0.5 up to 1.
  const float32x4_t half = vbslq_f32(vdupq_n_u32(1U << 31), value, vdupq_n_f32(0x1.fffffep-2F));
  return vcvtq_s32_f32(vaddq_f32(value, half));
}

WINDROW_INLINE int32x4_t vmlal_high_s16(int32x4_t sum, int16x8_t a, int16x8_t b) noexcept {
  return vmlal_s16(sum, vget_high_s16(a), vget_high_s16(b));
}

WINDROW_INLINE int16x8_t vshll_high_n_s8(int8x16_t value, std::int16_t shift) noexcept {
  return vshlq_s16(vmovl_s8(vget_high_s8(value)), vdupq_n_s16(shift));
}

WINDROW_INLINE int16x8_t vqmovn_high_s32(int16x4_t low, int32x4_t high) noexcept {
  return vcombine_s16(low, vqmovn_s32(high));
}
WINDROW_INLINE int8x16_t vqmovn_high_s16(int8x8_t low, int16x8_t high) noexcept {
  return vcombine_s8(low, vqmovn_s16(high));
}
WINDROW_INLINE uint8x16_t vqmovun_high_s16(uint8x8_t low, int16x8_t high) noexcept {
  return vcombine_u8(low, vqmovun_s16(high));
}

WINDROW_INLINE float32x4_t vpaddq_f32(float32x4_t a, float32x4_t b) noexcept {
  return vcombine_f32(vpadd_f32(vget_low_f32(a), vget_high_f32(a)),
                      vpadd_f32(vget_low_f32(b), vget_high_f32(b)));
}
WINDROW_INLINE int32x4_t vpaddq_s32(int32x4_t a, int32x4_t b) noexcept {
  return vcombine_s32(vpadd_s32(vget_low_s32(a), vget_high_s32(a)),
                      vpadd_s32(vget_low_s32(b), vget_high_s32(b)));
}

WINDROW_INLINE std::uint16_t vminvq_u16(uint16x8_t value) noexcept {
  uint16x4_t least = vmin_u16(vget_low_u16(value), vget_high_u16(value));
  least = vpmin_u16(least, least);
  return vget_lane_u16(vpmin_u16(least, least), 0);
}

WINDROW_INLINE int32x4_t vzip1q_s32(int32x4_t a, int32x4_t b) noexcept {
  return vzipq_s32(a, b).val[0];
}
WINDROW_INLINE int32x4_t vzip2q_s32(int32x4_t a, int32x4_t b) noexcept {
  return vzipq_s32(a, b).val[1];
}
WINDROW_INLINE uint16x8_t vuzp1q_u16(uint16x8_t a, uint16x8_t b) noexcept {
  return vuzpq_u16(a, b).val[0];
}
WINDROW_INLINE int16x8_t vuzp2q_s16(int16x8_t a, int16x8_t b) noexcept {
  return vuzpq_s16(a, b).val[1];
}

WINDROW_INLINE uint8x16_t vqtbl1q_u8(uint8x16_t table, uint8x16_t index) noexcept {
  const uint8x8x2_t halves{{vget_low_u8(table), vget_high_u8(table)}};
  return vcombine_u8(vtbl2_u8(halves, vget_low_u8(index)), vtbl2_u8(halves, vget_high_u8(index)));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
