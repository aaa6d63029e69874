/// \file
/// The part of the vocabulary that xsimd lacks, for NEON.
#pragma once

#include <windrow/simd/xsimd.hpp>

#ifdef WINDROW_SIMD_ARMV7
#include <windrow/simd/neon/armv7.hpp>
#else
#include <windrow/simd/neon/aarch64.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
WINDROW_INLINE Vector<T> lane_select(Mask<T> mask, Vector<T> if_set, Vector<T> if_clear) noexcept {
  return xsimd::select(mask, if_set, if_clear);
}

WINDROW_INLINE Floats lane_as_written(Floats value) noexcept {
  asm("" : "+w"(value.data));
  return value;
}

WINDROW_INLINE Floats to_floats(Ints value) noexcept { return vcvtq_f32_s32(value); }
WINDROW_INLINE Ints lane_truncate(Floats value) noexcept { return vcvtq_s32_f32(value); }
WINDROW_INLINE Ints lane_high_product(Ints a, Ints b) noexcept { return vqrdmulhq_s32(a, b); }
WINDROW_INLINE Ints lane_shift_left(Ints value, Ints shift) noexcept {
  return vshlq_s32(value, shift);
}

WINDROW_INLINE Ints lane_rounding_shift(Ints value, Ints shift) noexcept {
  // The instruction sends halves up, so a negative value that is shifted at all first loses 1.
  const int32x4_t left = vnegq_s32(shift);
  return vrshlq_s32(vqaddq_s32(value, vshrq_n_s32(vandq_s32(value, left), 31)), left);
}

template <typename T>
WINDROW_INLINE Ints load_widened(const T* from) noexcept {
  if constexpr (sizeof(T) == 4) {
    return load_vector(from);
  } else if constexpr (sizeof(T) == 2) {
    return vmovl_s16(vld1_s16(from));
  } else {
    std::uint32_t word = 0;
    __builtin_memcpy(&word, from, sizeof word);
    const int16x8_t halves = std::is_signed_v<T>
                                 ? vmovl_s8(vcreate_s8(word))
                                 : vreinterpretq_s16_u16(vmovl_u8(vcreate_u8(word)));
    return vmovl_s16(vget_low_s16(halves));
  }
}

template <typename T>
WINDROW_INLINE void store_narrowed(T* to, Ints value) noexcept {
  if constexpr (sizeof(T) == 4) {
    store_vector(to, value);
  } else if constexpr (sizeof(T) == 2) {
    vst1_s16(to, vqmovn_s32(value));
  } else {
    const int16x8_t halves = vcombine_s16(vqmovn_s32(value), vdup_n_s16(0));
    const uint8x8_t bytes =
        std::is_signed_v<T> ? vreinterpret_u8_s8(vqmovn_s16(halves)) : vqmovun_s16(halves);
    const std::uint32_t word = vget_lane_u32(vreinterpret_u32_u8(bytes), 0);
    __builtin_memcpy(to, &word, sizeof word);
  }
}

WINDROW_INLINE void store_in_range(std::int8_t* to, Ints value) noexcept {
  store_narrowed(to, value);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
