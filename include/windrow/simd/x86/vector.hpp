/// \file
/// The part of the vocabulary that xsimd lacks, from SSE2 to AVX-512.
#pragma once

#include <windrow/simd/xsimd.hpp>

/// The intrinsic of this name at the back end's width.
#if WINDROW_SIMD_X86 == 512
#define WINDROW_MM(name) _mm512_##name
#elif WINDROW_SIMD_X86 == 256
#define WINDROW_MM(name) _mm256_##name
#else
#define WINDROW_MM(name) _mm_##name
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
WINDROW_INLINE Vector<T> lane_select(Mask<T> mask, Vector<T> if_set, Vector<T> if_clear) noexcept {
#if WINDROW_SIMD_X86 == 512
  // The integer forms in xsimd 8.1 do not compile without optimisation.
  const __m512i set = lane_bit_cast<int>(if_set);
  const __m512i clear = lane_bit_cast<int>(if_clear);
  Vector<int> chosen;
  if constexpr (sizeof(T) == 1) chosen = _mm512_mask_mov_epi8(clear, mask.data, set);
  if constexpr (sizeof(T) == 2) chosen = _mm512_mask_mov_epi16(clear, mask.data, set);
  if constexpr (sizeof(T) == 4) chosen = _mm512_mask_mov_epi32(clear, mask.data, set);
  if constexpr (sizeof(T) == 8) chosen = _mm512_mask_mov_epi64(clear, mask.data, set);
  return lane_bit_cast<T>(chosen);
#else
  return xsimd::select(mask, if_set, if_clear);
#endif
}

// The instructions give their second operand when either is NaN; xsimd's order varies by version.
WINDROW_INLINE Floats lane_min(Floats a, Floats b) noexcept { return WINDROW_MM(min_ps)(b, a); }
WINDROW_INLINE Floats lane_max(Floats a, Floats b) noexcept { return WINDROW_MM(max_ps)(b, a); }

WINDROW_INLINE Floats lane_as_written(Floats value) noexcept {
  asm("" : "+v"(value.data));
  return value;
}

// In assembly, since with fast maths the compilers turn the intrinsics into estimates.
WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
#ifdef WINDROW_SIMD_AVX
  asm("vdivps {%2, %1, %0|%0, %1, %2}" : "=v"(a.data) : "v"(a.data), "v"(b.data));
#else
  asm("divps {%1, %0|%0, %1}" : "+x"(a.data) : "x"(b.data));
#endif
  return a;
}

WINDROW_INLINE Floats lane_sqrt(Floats value) noexcept {
#ifdef WINDROW_SIMD_AVX
  asm("vsqrtps %0, %0" : "+v"(value.data));
#else
  asm("sqrtps %0, %0" : "+x"(value.data));
#endif
  return value;
}

WINDROW_INLINE Floats multiply_add(Floats a, Floats b, Floats addend) noexcept {
#if defined(WINDROW_SIMD_FMA)
  return WINDROW_MM(fmadd_ps)(a, b, addend);
#else
  return a * b + addend;
#endif
}

WINDROW_INLINE Floats to_floats(Ints value) noexcept { return WINDROW_MM(cvtepi32_ps)(value); }
WINDROW_INLINE Ints lane_truncate(Floats value) noexcept { return WINDROW_MM(cvttps_epi32)(value); }

/// Bits 31 to 62 of `product + 2^30`, from the 64-bit products of the even and of the odd lanes.
WINDROW_INLINE Ints round_products(Ints even, Ints odd) noexcept {
  const Ints half = lane_bit_cast<std::int32_t>(splat<std::int64_t>(1 << 30));
  const Ints low = WINDROW_MM(srli_epi64)(WINDROW_MM(add_epi64)(even, half), 31);
  const Ints high = WINDROW_MM(slli_epi64)(WINDROW_MM(add_epi64)(odd, half), 1);
#if WINDROW_SIMD_X86 == 512
  return _mm512_mask_blend_epi32(0xAAAA, low, high);
#elif WINDROW_SIMD_X86 == 256
  return _mm256_blend_epi32(low, high, 0xAA);
#else
  const Ints even_lanes = _mm_set_epi32(0, -1, 0, -1);
  return _mm_or_si128(_mm_and_si128(even_lanes, low), _mm_andnot_si128(even_lanes, high));
#endif
}

WINDROW_INLINE Ints odd_lanes(Ints value) noexcept { return WINDROW_MM(srli_epi64)(value, 32); }

WINDROW_INLINE Ints unsigned_high_product(Ints a, Ints b) noexcept {
  return round_products(WINDROW_MM(mul_epu32)(a, b),
                        WINDROW_MM(mul_epu32)(odd_lanes(a), odd_lanes(b)));
}

WINDROW_INLINE Ints lane_high_product(Ints a, Ints b) noexcept {
#ifdef WINDROW_SIMD_SSE4
  return round_products(WINDROW_MM(mul_epi32)(a, b),
                        WINDROW_MM(mul_epi32)(odd_lanes(a), odd_lanes(b)));
#else
  // Read as unsigned, a negative factor is 2^32 too large.
  const Ints excess = ((a >> 31) & b) + ((b >> 31) & a);
  return unsigned_high_product(a, b) - excess - excess;
#endif
}

#if WINDROW_SIMD_X86 == 128
/// SSE cannot shift lanes by different amounts, but it can build a float's exponent and multiply.
/// 2^31 is built negated, since only -2^31 converts; the bits are the same.
WINDROW_INLINE Ints power_of_two(Ints exponent) noexcept {
  return Ints(0) - lane_truncate(lane_bit_cast<float>((exponent + Ints(256 + 127)) << 23));
}
#endif

WINDROW_INLINE Ints lane_shift_left(Ints value, Ints shift) noexcept {
#if WINDROW_SIMD_X86 == 128
  // Unsigned, since on SSE2 xsimd 8.1 multiplies in scalar code, where a signed overflow is
  // undefined.
  return lane_bit_cast<std::int32_t>(lane_bit_cast<std::uint32_t>(value) *
                                     lane_bit_cast<std::uint32_t>(power_of_two(shift)));
#else
  return WINDROW_MM(sllv_epi32)(value, shift);
#endif
}

WINDROW_INLINE Ints lane_rounding_shift(Ints value, Ints shift) noexcept {
#if WINDROW_SIMD_X86 == 128
  const Ints sign = value >> 31;
  return (unsigned_high_product((value ^ sign) - sign, power_of_two(Ints(31) - shift)) ^ sign) -
         sign;
#else
  const Ints half = WINDROW_MM(srli_epi32)(lane_shift_left(Ints(1), shift), 1);
  const Ints size = WINDROW_MM(srlv_epi32)(Ints(WINDROW_MM(abs_epi32)(value)) + half, shift);
#if WINDROW_SIMD_X86 == 256
  return _mm256_sign_epi32(size, value);
#else
  return lane_select(value < Ints(0), Ints(0) - size, size);
#endif
#endif
}

template <typename T>
WINDROW_INLINE Ints load_widened(const T* from) noexcept {
  constexpr std::size_t bytes = Ints::size * sizeof(T);
  if constexpr (sizeof(T) == 4) {
    return load_vector(from);
#if WINDROW_SIMD_X86 == 512
  } else if constexpr (sizeof(T) == 2) {
    return _mm512_cvtepi16_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#endif
  } else {
    const auto* at = reinterpret_cast<const __m128i*>(from);
    const __m128i packed = bytes == 16  ? _mm_loadu_si128(at)
                           : bytes == 8 ? _mm_loadl_epi64(at)
                                        : _mm_loadu_si32(at);
#ifdef WINDROW_SIMD_SSE4
    if constexpr (sizeof(T) == 1 && std::is_signed_v<T>) return WINDROW_MM(cvtepi8_epi32)(packed);
    if constexpr (std::is_unsigned_v<T>) return WINDROW_MM(cvtepu8_epi32)(packed);
#if WINDROW_SIMD_X86 != 512
    if constexpr (sizeof(T) == 2) return WINDROW_MM(cvtepi16_epi32)(packed);
#endif
#else
    const __m128i halves = sizeof(T) == 1 ? _mm_unpacklo_epi8(packed, packed) : packed;
    const __m128i repeated = _mm_unpacklo_epi16(halves, halves);
    constexpr int spare = 32 - 8 * sizeof(T);
    return std::is_signed_v<T> ? _mm_srai_epi32(repeated, spare) : _mm_srli_epi32(repeated, spare);
#endif
  }
}

template <typename T>
WINDROW_INLINE void store_narrowed(T* to, Ints value) noexcept {
  if constexpr (sizeof(T) == 4) {
    store_vector(to, value);
#if WINDROW_SIMD_X86 == 512
  } else if constexpr (sizeof(T) == 2) {
    _mm512_mask_cvtsepi32_storeu_epi16(to, 0xFFFF, value);
  } else if constexpr (std::is_signed_v<T>) {
    _mm512_mask_cvtsepi32_storeu_epi8(to, 0xFFFF, value);
  } else {
    _mm512_mask_cvtusepi32_storeu_epi8(to, 0xFFFF, lane_max(value, Ints(0)));
#else
  } else {
#if WINDROW_SIMD_X86 == 256
    __m128i packed =
        _mm_packs_epi32(_mm256_castsi256_si128(value), _mm256_extracti128_si256(value, 1));
#else
    __m128i packed = _mm_packs_epi32(value, value);
#endif
    if constexpr (std::is_unsigned_v<T>)
      packed = _mm_packus_epi16(packed, packed);
    else if constexpr (sizeof(T) == 1)
      packed = _mm_packs_epi16(packed, packed);
    __builtin_memcpy(to, &packed, Ints::size * sizeof(T));
#endif
  }
}

WINDROW_INLINE void store_in_range(std::int8_t* to, Ints value) noexcept {
  store_narrowed(to, value);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
