/// \file
/// Streaming stores, and shuffles of bytes.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr bool has_streaming_stores = true;

WINDROW_INLINE void stream_vector(const void* from, void* to) noexcept {
  WINDROW_MM(stream_ps)
  (static_cast<float*>(to), lane_bit_cast<float>(load_vector(static_cast<const Byte*>(from))));
}

WINDROW_INLINE void finish_streaming() noexcept { _mm_sfence(); }

template <Index bytes>
#ifdef WINDROW_SIMD_AVX512_VBMI
inline constexpr bool shuffles_across = true;
#else
inline constexpr bool shuffles_across = WINDROW_SIMD_X86 == 512 && bytes > 1;
#endif

#ifdef WINDROW_SIMD_SSE4
WINDROW_INLINE __m128i look_up(const Byte* from, const Byte* index) noexcept {
  return _mm_shuffle_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)),
                          _mm_loadu_si128(reinterpret_cast<const __m128i*>(index)));
}
#endif

#if WINDROW_SIMD_X86 >= 256

WINDROW_INLINE void join_halves(const Byte* first, const Byte* second, Byte* to) noexcept {
#if WINDROW_SIMD_X86 == 256
  const auto half = [](const Byte* at) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  };
  store_vector<Byte>(to, _mm256_set_m128i(half(second), half(first)));
#else
  const auto half = [](const Byte* at) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
  };
  store_vector<Byte>(to, _mm512_inserti64x4(_mm512_castsi256_si512(half(first)), half(second), 1));
#endif
}

inline constexpr Index pick_width = 32;

WINDROW_INLINE __m256i look_up(const Byte* from, Index next, const Byte* index) noexcept {
  const auto half = [](const Byte* at) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  };
  return _mm256_shuffle_epi8(_mm256_set_m128i(half(from + next), half(from)),
                             _mm256_broadcastsi128_si256(half(index)));
}

WINDROW_INLINE void store_halves(__m256i value, Byte* to, Index next) noexcept {
  _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(to + next), reinterpret_cast<__m128i*>(to),
                       value);
}

#elif defined(WINDROW_SIMD_SSE4)

inline constexpr Index pick_width = 16;

WINDROW_INLINE __m128i look_up(const Byte* from, Index /*next*/, const Byte* index) noexcept {
  return look_up(from, index);
}

#else

inline constexpr Index pick_width = 0;
std::uint32_t look_up(const Byte* from, Index next, const Byte* index) noexcept;

#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
