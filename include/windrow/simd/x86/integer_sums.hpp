/// \file
/// Saturating sums, and bytes widened to 16 bits.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
requires(sizeof(T) < 4) WINDROW_INLINE Vector<T> lane_saturating_sum(Vector<T> a, Vector<T> b)
noexcept {
  // At 512 bits, xsimd 8.1's own does not compile without optimisation.
  if constexpr (sizeof(T) == 2) return WINDROW_MM(adds_epi16)(a, b);
  return std::is_signed_v<T> ? WINDROW_MM(adds_epi8)(a, b) : WINDROW_MM(adds_epu8)(a, b);
}

WINDROW_INLINE Vector<std::int16_t> load_halfwords(const std::uint8_t* from) noexcept {
#if WINDROW_SIMD_X86 == 512
  return _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#elif WINDROW_SIMD_X86 == 256
  return _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#else
  return _mm_unpacklo_epi8(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)),
                           _mm_setzero_si128());
#endif
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
