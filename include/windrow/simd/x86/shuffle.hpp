/// \file
/// Any 64 of 128 bytes, for AVX-512. Masks keep it to the bytes that matter.
#pragma once

#include <windrow/simd/vector.hpp>

#if WINDROW_SIMD_X86 == 512

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index pack_width = 64;

template <Index bytes>
class Shuffle {
 public:
  static constexpr bool is_exact = true;

  WINDROW_INLINE Shuffle(const Byte* index, Index read, Index written) noexcept
      : index_{_mm512_loadu_si512(index)},
        low_{first_bits(read)},
        high_{first_bits(read - 64)},
        written_{first_bits(written)} {}

  WINDROW_INLINE void operator()(const Byte* from, Byte* to) const noexcept {
    const __m512i low = _mm512_maskz_loadu_epi8(low_, from);
    const __m512i high = _mm512_maskz_loadu_epi8(high_, from + (high_ == 0 ? 0 : 64));
    _mm512_mask_storeu_epi8(to, written_, permute(low, high));
  }

 private:
  [[nodiscard]] WINDROW_INLINE __m512i permute(__m512i low, __m512i high) const noexcept {
    if constexpr (bytes >= 4)
      return _mm512_permutex2var_epi32(low, _mm512_srli_epi32(index_, 2), high);
#ifdef WINDROW_SIMD_AVX512_VBMI
    return _mm512_permutex2var_epi8(low, index_, high);
#else
    // Fetches the pair that holds each even byte, and each odd one, and then picks within pairs.
    const __m512i for_even = _mm512_permutex2var_epi16(low, _mm512_srli_epi16(index_, 1), high);
    if constexpr (bytes == 2) return for_even;
    const __m512i for_odd = _mm512_permutex2var_epi16(low, _mm512_srli_epi16(index_, 9), high);
    const __m512i pairs = _mm512_set4_epi32(0x0E0E0C0C, 0x0A0A0808, 0x06060404, 0x02020000);
    const __m512i within = pairs | (index_ & _mm512_set1_epi8(1));
    return _mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(for_even, within), 0xAAAAAAAAAAAAAAAA,
                                    for_odd, within);
#endif
  }

  static constexpr __mmask64 first_bits(Index count) noexcept {
    return count <= 0 ? 0 : ~__mmask64{0} >> (64 - min_of<Index>(count, 64));
  }

  __m512i index_;
  __mmask64 low_;
  __mmask64 high_;
  __mmask64 written_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
