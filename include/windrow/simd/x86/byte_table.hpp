/// \file
/// Table lookups with AVX-512, which can permute pairs of bytes across two registers.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index translated_bytes = 32;

WINDROW_INLINE void translate_bytes(const Byte* table, const Byte* from, Byte* to) noexcept {
  const __m512i index =
      _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
  const auto pairs_in = [pair =
                             _mm512_srli_epi16(index, 1)](const Byte* half) WINDROW_INLINE_LAMBDA {
    return _mm512_permutex2var_epi16(_mm512_loadu_si512(half), pair, _mm512_loadu_si512(half + 64));
  };
  const auto has_bit = [index](std::int16_t bit) WINDROW_INLINE_LAMBDA {
    return _mm512_test_epi16_mask(index, _mm512_set1_epi16(bit));
  };
  const __m512i pairs =
      _mm512_mask_blend_epi16(has_bit(128), pairs_in(table), pairs_in(table + 128));
  const __m512i found = _mm512_mask_srli_epi16(pairs, has_bit(1), pairs, 8);
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                      _mm512_maskz_cvtepi16_epi8(~__mmask32{0}, found));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
