/// \file
/// Saturating narrows of four vectors to one.
#pragma once

#include <windrow/simd/pieces.hpp>

#ifdef WINDROW_SIMD_NEON

namespace windrow::detail {
inline namespace WINDROW_ISA {

class ByteResults {
 public:
  WINDROW_INLINE ByteResults(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{vdupq_n_s16(static_cast<std::int16_t>(zero_point))},
        low_{vdupq_n_s8(static_cast<std::int8_t>(low))},
        high_{vdupq_n_s8(static_cast<std::int8_t>(high))} {}

  [[nodiscard]] WINDROW_INLINE ByteVector narrow(Ints a, Ints b, Ints c, Ints d) const noexcept {
    const int8x16_t bytes = vqmovn_high_s16(vqmovn_s16(halfwords(a, b)), halfwords(c, d));
    return __builtin_bit_cast(ByteVector, vminq_s8(vmaxq_s8(bytes, low_), high_));
  }
  WINDROW_INLINE static ByteVector in_order(ByteVector narrowed) noexcept { return narrowed; }

 private:
  [[nodiscard]] WINDROW_INLINE int16x8_t halfwords(Ints a, Ints b) const noexcept {
    return vqaddq_s16(vqmovn_high_s32(vqmovn_s32(a), b), zero_point_);
  }

  int16x8_t zero_point_;
  int8x16_t low_;
  int8x16_t high_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
