/// \file
/// Products of halfwords, and sums across lanes.
#pragma once

#include <windrow/simd/dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The sums of neighbours in `a`, then those in `b`. Neighbours are first lanes within 128 bits,
/// which is cheap, and then, for more than four vectors, whole blocks of 128 bits.
template <Index vectors, typename T>
WINDROW_INLINE Vector<T> add_neighbours(Vector<T> a, Vector<T> b) noexcept {
  const auto x = lane_bit_cast<float>(a).data;
  const auto y = lane_bit_cast<float>(b).data;
  const auto add = [](Floats even, Floats odd) {
    return lane_bit_cast<T>(even) + lane_bit_cast<T>(odd);
  };
#if WINDROW_SIMD_X86 == 512
  if constexpr (vectors > 4)
    return add(_mm512_shuffle_f32x4(x, y, 0x88), _mm512_shuffle_f32x4(x, y, 0xDD));
#elif WINDROW_SIMD_X86 == 256
  if constexpr (vectors > 4)
    return add(_mm256_blend_ps(x, y, 0xF0), _mm256_permute2f128_ps(x, y, 0x21));
#endif
  return add(WINDROW_MM(shuffle_ps)(x, y, 0x88), WINDROW_MM(shuffle_ps)(x, y, 0xDD));
}

struct HalfwordProducts {
  using Operand = Vector<std::int16_t>;
  using Sum [[gnu::vector_size(sizeof(Ints))]] = std::uint32_t;

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept {
#if WINDROW_SIMD_X86 == 512
    return _mm512_cvtepi8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#elif WINDROW_SIMD_X86 == 256
    return _mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#else
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from));
    return _mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8);
#endif
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return sum + from_lanes(WINDROW_MM(madd_epi16)(a, b));
  }
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept {
    return reinterpret_cast<Sum>(value.data);
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept {
    return reinterpret_cast<Ints::register_type>(sum);
  }
};

template <>
struct Dot<std::int8_t> : HalfwordDot<HalfwordProducts> {};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
