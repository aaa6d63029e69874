/// \file
/// Sums to bytes, with AVX2.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class Int8Store {
 public:
  // Saturating packs come first, so that the rest works on narrower lanes.
  WINDROW_INLINE Int8Store(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{_mm256_set1_epi16(static_cast<std::int16_t>(zero_point))},
        low_{_mm_set1_epi8(static_cast<char>(low))},
        high_{_mm_set1_epi8(static_cast<char>(high))} {}

  WINDROW_INLINE void operator()(std::int8_t* to, Ints a) const noexcept {
    _mm_storel_epi64(reinterpret_cast<__m128i*>(to), narrow(a, a));
  }
  WINDROW_INLINE void operator()(std::int8_t* to, Ints a, Ints b) const noexcept {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), narrow(a, b));
  }

 private:
  [[nodiscard]] WINDROW_INLINE __m128i narrow(Ints a, Ints b) const noexcept {
    const __m256i halves = _mm256_adds_epi16(_mm256_packs_epi32(a, b), zero_point_);
    const __m128i bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
    return _mm_min_epi8(_mm_max_epi8(_mm_shuffle_epi32(bytes, 0xD8), low_), high_);
  }

  __m256i zero_point_;
  __m128i low_;
  __m128i high_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
