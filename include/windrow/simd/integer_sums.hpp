/// \file
/// What sums of plain integers need beyond the base vocabulary: saturation, and bytes widened to
/// 16 bits.
#pragma once

#include <windrow/simd/dsp.hpp>
#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
constexpr T saturating_sum(T a, T b) noexcept {
  if constexpr (sizeof(T) < 4) {
    return saturate<T>(a + b);
  } else {
    T sum = a;
    return checked_add(sum, b) ? sum : a < 0 ? lowest<T> : highest<T>;
  }
}

template <typename T>
WINDROW_INLINE Vector<T> lane_saturating_sum(Vector<T> a, Vector<T> b) noexcept {
#if defined(WINDROW_SIMD_HELIUM)
  return {vqaddq(a.data, b.data)};
#elif defined(WINDROW_SIMD_ONE_LANE)
  return {saturating_sum(a.data, b.data)};
#else
  if constexpr (sizeof(T) < 4) {
#ifdef WINDROW_SIMD_X86
    // At 512 bits, xsimd 8.1's own does not compile without optimisation.
    if constexpr (sizeof(T) == 2) return WINDROW_MM(adds_epi16)(a, b);
    return std::is_signed_v<T> ? WINDROW_MM(adds_epi8)(a, b) : WINDROW_MM(adds_epu8)(a, b);
#else
    return xsimd::sadd(a, b);
#endif
  } else {
    // A sum has overflowed if its sign is that of neither term.
    const Vector<T> sum = a + b;
    const Vector<T> zero = splat<T>(0);
    const Vector<T> limit = lane_select(a < zero, splat(lowest<T>), splat(highest<T>));
    return lane_select(((a ^ sum) & (b ^ sum)) < zero, limit, sum);
  }
#endif
}

template <typename T>
WINDROW_INLINE Vector<T> clamp_sum(Vector<T> sum, Bounds<T> bounds) noexcept {
  return lane_clamp(sum, splat(bounds.low), splat(bounds.high));
}

/// `lanes<To>` elements, which are `To` already or are bytes that widen to 16 bits.
template <typename To, typename From>
WINDROW_INLINE Vector<To> load_as(const From* from) noexcept {
  if constexpr (std::is_same_v<To, From>) {
    return load_vector(from);
  } else {
    static_assert(std::is_same_v<To, std::int16_t> && std::is_same_v<From, std::uint8_t>);
#if defined(WINDROW_SIMD_HELIUM)
    return {vreinterpretq_s16_u16(vldrbq_u16(from))};
#elif defined(WINDROW_SIMD_ONE_LANE)
    return {*from};
#elif defined(WINDROW_SIMD_NEON)
    return vreinterpretq_s16_u16(vmovl_u8(vld1_u8(from)));
#elif WINDROW_SIMD_X86 == 512
    return _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#elif WINDROW_SIMD_X86 == 256
    return _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#else
    return _mm_unpacklo_epi8(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)),
                             _mm_setzero_si128());
#endif
  }
}

/// How many terms of type `T` are added at a time: 0 where vectors cannot hold it.
template <typename T>
consteval Index sum_lanes() noexcept {
#ifdef WINDROW_SIMD_DSP
  if (sizeof(T) < 4) return 4 / sizeof(T);
#endif
  if constexpr (sizeof(T) <= 4 || is_application_core) return lanes<T>;
  return 0;
}

/// `sum_lanes<To>()` terms.
template <typename To, typename From>
WINDROW_INLINE auto load_terms(const From* from) noexcept {
#ifdef WINDROW_SIMD_DSP
  if constexpr (sizeof(From) < sizeof(To))
    return Packed<To>{from[0] | from[1] << 16};
  else if constexpr (sizeof(To) < 4)
    return Packed<To>{load<std::int32_t>(reinterpret_cast<const Byte*>(from))};
  else
#endif
    return load_as<To>(from);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
