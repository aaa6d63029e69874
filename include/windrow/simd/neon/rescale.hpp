/// \file
/// Rescaling with a single rounding. Helium has the same instructions.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class RectifiedRescaler {
 public:
  WINDROW_INLINE RectifiedRescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, shift_{exponent} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    return Ints{vrshlq_s32(lane_high_product(sum, mantissa_).data, shift_.data)};
  }

 private:
  Ints mantissa_;
  Ints shift_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
