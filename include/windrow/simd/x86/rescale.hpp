/// \file
/// Rescaling with a single rounding.
#pragma once

#include <windrow/simd/rescale.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

#if WINDROW_SIMD_X86 == 128
using RectifiedRescaler = Rescaler;  // Without a shift by lanes, there is little to gain.
#else
class RectifiedRescaler {
 public:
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

 private:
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

  Ints mantissa_;
  Ints shift_;
};
#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
