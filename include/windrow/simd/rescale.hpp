/// \file
/// The end of an int8 filter, a vector at a time: exact rescaling with a multiplier for each lane,
/// then the zero point, the clamp and the store. Each class is made once and used for many vectors.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `rescale`, for any multipliers.
class Rescaler {
 public:
  WINDROW_INLINE Rescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, exponent_{exponent} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    return lane_rescale(sum, mantissa_, exponent_);
  }

 private:
  Ints mantissa_;
  Ints exponent_;
};

/// `rescale` before a ReLU, for exponents of -2 or less: a negative sum gives some result that is
/// not positive. For the others both roundings send halves up, so they merge into one addition:
/// `(sum * mantissa + 2^30 + 2^(30 - exponent)) >> (31 - exponent)`.
#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 128
using RectifiedRescaler = Rescaler;  // Without a shift by lanes, there is little to gain.
#else
class RectifiedRescaler {
 public:
#if defined(WINDROW_SIMD_X86)
  WINDROW_INLINE RectifiedRescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, shift_{Ints(-1) - exponent} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    const auto first = lane_bit_cast<std::int32_t>(splat<std::int64_t>(1 << 30));
    const Ints second = lane_shift_left(Ints(1), shift_) >> 1;
    const Ints even = WINDROW_MM(add_epi64)(WINDROW_MM(mul_epi32)(sum, mantissa_),
                                            interleave(first, WINDROW_MM(slli_epi64)(second, 32)));
    const Ints odd = WINDROW_MM(add_epi64)(
        WINDROW_MM(mul_epi32)(odd_to_even(sum), odd_to_even(mantissa_)), interleave(first, second));
    return WINDROW_MM(srav_epi32)(interleave(odd_to_even(even), odd), shift_);
  }
#elif defined(WINDROW_SIMD_ONE_LANE)
  WINDROW_INLINE RectifiedRescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, shift_{~exponent.data} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    const std::int64_t rounded = std::int64_t{sum.data} * mantissa_.data + (1 << 30);
    return {((static_cast<std::int32_t>(rounded >> 32) >> (shift_.data - 1)) + 1) >> 1};
  }
#else
  WINDROW_INLINE RectifiedRescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, shift_{exponent} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    return Ints{vrshlq_s32(lane_high_product(sum, mantissa_).data, shift_.data)};
  }
#endif

 private:
#ifdef WINDROW_SIMD_X86
  /// A shuffle, which competes with fewer of its neighbours than a shift does.
  WINDROW_INLINE static Ints odd_to_even(Ints value) noexcept {
    return lane_bit_cast<std::int32_t>(
        Floats{WINDROW_MM(movehdup_ps)(lane_bit_cast<float>(value))});
  }

  /// The even lanes of one and the odd lanes of the other.
  WINDROW_INLINE static Ints interleave(Ints even, Ints odd) noexcept {
#if WINDROW_SIMD_X86 == 512
    return _mm512_mask_blend_epi32(0xAAAA, even, odd);
#else
    return _mm256_blend_epi32(even, odd, 0xAA);
#endif
  }
#endif

  Ints mantissa_;
  Ints shift_;
};
#endif

/// Adds the zero point, clamps to `[low, high]` and stores one or two vectors as int8.
class Int8Store {
 public:
#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 256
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
#elif defined(WINDROW_SIMD_DSP)
  // Two saturations stand for comparisons: `low` is moved to 0 for one, `high` to 255 for the
  // other.
  WINDROW_INLINE Int8Store(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : to_zero_{zero_point - low}, to_top_{255 - (high - low)}, back_{high - 255} {}

  WINDROW_INLINE void operator()(std::int8_t* to, Ints a) const noexcept {
    asm("qadd %0, %0, %1\n\tusat %0, #8, %0\n\tuqadd8 %0, %0, %2"
        : "+&r"(a.data)
        : "r"(to_zero_), "r"(to_top_));
    *to = static_cast<std::int8_t>(a.data + back_);
  }
  WINDROW_INLINE void operator()(std::int8_t* to, Ints a, Ints b) const noexcept {
    (*this)(to, a);
    (*this)(to + 1, b);
  }

 private:
  std::int32_t to_zero_;
  std::int32_t to_top_;
  std::int32_t back_;
#else
  // The clamp comes first, so that adding the zero point cannot overflow.
  WINDROW_INLINE Int8Store(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{splat(zero_point)},
        low_{splat(low - zero_point)},
        high_{splat(high - zero_point)} {}

  WINDROW_INLINE void operator()(std::int8_t* to, Ints a) const noexcept {
    const Ints stored = lane_clamp(a, low_, high_) + zero_point_;
#if defined(WINDROW_SIMD_HELIUM)
    vstrbq_s32(to, stored.data);
#elif defined(WINDROW_SIMD_ONE_LANE)
    *to = static_cast<std::int8_t>(stored.data);
#else
    store_narrowed(to, stored);
#endif
  }
  WINDROW_INLINE void operator()(std::int8_t* to, Ints a, Ints b) const noexcept {
    (*this)(to, a);
    (*this)(to + lanes<std::int32_t>, b);
  }

 private:
  Ints zero_point_;
  Ints low_;
  Ints high_;
#endif
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
