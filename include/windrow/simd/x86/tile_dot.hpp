/// \file
/// VNNI's products of bytes, and tiles of half an AVX-512 register.
#pragma once

#include <windrow/simd/tile_dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

#if defined(WINDROW_SIMD_AVX512_VNNI) || defined(WINDROW_SIMD_AVX_VNNI)

template <Index bytes>
struct VnniDot {
  using Staged = std::uint8_t;
  using Operand [[gnu::vector_size(bytes)]] = std::int8_t;
  using Sum [[gnu::vector_size(bytes)]] = std::int32_t;
  static constexpr Index depth = bytes;
  static constexpr Index group = 4;

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept {
    Operand value;
    __builtin_memcpy(&value, from, sizeof value);
    asm("" : "+v"(value));  // GCC would load it again for each use.
    return value;
  }
  WINDROW_INLINE static Operand repeat(const Staged* from) noexcept {
    std::int32_t word = 0;
    __builtin_memcpy(&word, from, sizeof word);
    return reinterpret_cast<Operand>(Sum{} + word);
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand staged, Operand weights) noexcept {
    return reinterpret_cast<Sum>(dot(sum, staged, weights));
  }

 private:
  WINDROW_INLINE static auto dot(Sum sum, Operand a, Operand b) noexcept {
    using Raw [[gnu::vector_size(bytes)]] = long long;
    const auto raw = [](auto value) { return reinterpret_cast<Raw>(value); };
    if constexpr (bytes == 64)
      return _mm512_dpbusd_epi32(raw(sum), raw(a), raw(b));
    else
#if defined(WINDROW_SIMD_AVX_VNNI) && !defined(WINDROW_SIMD_EVEX_VNNI)
      return _mm256_dpbusd_avx_epi32(raw(sum), raw(a), raw(b));
#else
      return _mm256_dpbusd_epi32(raw(sum), raw(a), raw(b));
#endif
  }
};

struct ByteDot : VnniDot<register_bytes> {
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept {
    return reinterpret_cast<Sum>(value.data);
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept {
    return reinterpret_cast<Ints::register_type>(sum);
  }
};

#endif

#ifdef WINDROW_SIMD_AVX512_VL

template <>
struct HalfDot<float> {
  using Staged = float;
  using Operand = __m256;
  using Sum = __m256;
  static constexpr Index depth = 8;
  static constexpr Index group = 1;

  WINDROW_INLINE static Operand load(const float* from) noexcept { return _mm256_loadu_ps(from); }
  WINDROW_INLINE static Operand repeat(const float* from) noexcept { return _mm256_set1_ps(*from); }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return _mm256_maskz_fmadd_ps(0xFF, a, b, sum);  // The plain form would need -mfma.
  }
  WINDROW_INLINE static Sum clamp(Sum sum, Sum low, Sum high) noexcept {
    return _mm256_min_ps(high, _mm256_max_ps(low, sum));
  }
  WINDROW_INLINE static Sum from_lanes(Floats value) noexcept {
    return _mm512_castps512_ps256(value);
  }
  WINDROW_INLINE static Floats to_lanes(Sum low, Sum high) noexcept {
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
  }
};

#ifdef WINDROW_SIMD_AVX512_VNNI
template <>
struct HalfDot<std::int8_t> : VnniDot<32> {
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept {
    return reinterpret_cast<Sum>(_mm512_castsi512_si256(value));
  }
  WINDROW_INLINE static Ints to_lanes(Sum low, Sum high) noexcept {
    return _mm512_inserti64x4(_mm512_castsi256_si512(reinterpret_cast<__m256i>(low)),
                              reinterpret_cast<__m256i>(high), 1);
  }
};
#endif

#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
