/// \file
/// Rescaling with a single rounding.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class RectifiedRescaler {
 public:
  WINDROW_INLINE RectifiedRescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, shift_{(splat(-1) - exponent) & splat(31)} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    const Ints doubled{lane_high_product(sum, mantissa_).data >> shift_.data};
    return (doubled + splat(1)) >> 1;
  }

 private:
  Ints mantissa_;
  Ints shift_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
