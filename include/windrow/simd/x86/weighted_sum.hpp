/// \file
/// Weighted sums of bytes.
#pragma once

#include <windrow/simd/weighted_sum.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <Weights length, typename T>
WINDROW_INLINE WeightedSums weighted_sums(const T* a, const T* b, SumWeights weights) noexcept {
  // Each 32-bit lane gets an element of `a` and of `b`, as the high bytes of its halves. One
  // multiply-add takes the upper 16 bits of both weights, and another the lower 15.
  const auto pair = [](std::int32_t low, std::int32_t high) {
    return splat<std::int32_t>((low & 0xFFFF) | high << 16);
  };
  const Ints upper = pair(weights.a >> 15, weights.b >> 15);
  const Ints lower = pair(weights.a & 0x7FFF, weights.b & 0x7FFF);
  const auto weigh = [&](Ints pairs) {
#ifdef WINDROW_SIMD_AVX512_VNNI
    const Ints sum = _mm512_dpwssd_epi32(splat(weights.bias), pairs, upper);
#else
    const Ints sum = Ints(WINDROW_MM(madd_epi16)(pairs, upper)) + splat(weights.bias);
#endif
    if constexpr (length == Weights::Short) return sum;
    return sum + Ints(WINDROW_MM(srai_epi32)(WINDROW_MM(madd_epi16)(pairs, lower), 15));
  };
  const Vector<T> middle = splat<T>(middle_of<T>);
  const Vector<T> left = load_vector(a) ^ middle;
  const Vector<T> right = load_vector(b) ^ middle;
  const Ints first = WINDROW_MM(unpacklo_epi16)(left, right);
  const Ints second = WINDROW_MM(unpackhi_epi16)(left, right);
  const Ints high_bytes = pair(0xFF00, 0xFF00);
  return {{weigh(WINDROW_MM(slli_epi16)(first, 8)), weigh(first & high_bytes),
           weigh(WINDROW_MM(slli_epi16)(second, 8)), weigh(second & high_bytes)}};
}

WINDROW_INLINE bool any_fraction_up_to(const WeightedSums& sums, std::int32_t limit) noexcept {
  const auto lesser = [](Ints a, Ints b) -> Ints {
#ifdef WINDROW_SIMD_SSE4
    return WINDROW_MM(min_epu16)(a, b);
#else
    return _mm_sub_epi16(a, _mm_subs_epu16(a, b));
#endif
  };
  const Ints least = lesser(lesser(sums.part[0], sums.part[1]), lesser(sums.part[2], sums.part[3]));
#if WINDROW_SIMD_X86 == 512
  return _mm512_mask_cmple_epu16_mask(0x55555555, least, splat(limit)) != 0;
#else
  const auto reached = WINDROW_MM(cmpeq_epi16)(lesser(least, splat(limit)), least);
  return (WINDROW_MM(movemask_epi8)(reached) & 0x11111111) != 0;
#endif
}

template <typename T>
WINDROW_INLINE void store_whole_parts(T* to, const WeightedSums& sums, T low, T high) noexcept {
  // The parts hold the even and the odd elements by turns.
  const auto wholes = [](Ints even, Ints odd) -> Ints {
#if WINDROW_SIMD_X86 == 512
    const __m512i upper_halves = _mm512_set4_epi32(0x0F0E, 0x0B0A, 0x0706, 0x0302);
    return _mm512_mask_shuffle_epi8(odd, 0x3333333333333333, even, upper_halves);
#elif defined(WINDROW_SIMD_SSE4)
    return WINDROW_MM(blend_epi16)(WINDROW_MM(srli_epi32)(even, 16), odd, 0xAA);
#else
    return Ints(_mm_srli_epi32(even, 16)) | (odd & splat(~0xFFFF));
#endif
  };
  const Ints first = wholes(sums.part[0], sums.part[1]);
  const Ints second = wholes(sums.part[2], sums.part[3]);
  const Vector<T> bytes = std::is_signed_v<T> ? WINDROW_MM(packs_epi16)(first, second)
                                              : WINDROW_MM(packus_epi16)(first, second);
  store_vector(to, lane_clamp(bytes, splat(low), splat(high)));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
