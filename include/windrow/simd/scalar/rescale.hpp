/// \file
/// Rescaling with a single rounding.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class RectifiedRescaler {
 public:
  WINDROW_INLINE RectifiedRescaler(Ints mantissa, Ints exponent) noexcept
      : mantissa_{mantissa}, shift_{~exponent.data} {}

  WINDROW_INLINE Ints operator()(Ints sum) const noexcept {
    const std::int64_t rounded = std::int64_t{sum.data} * mantissa_.data + (1 << 30);
    return {((static_cast<std::int32_t>(rounded >> 32) >> (shift_.data - 1)) + 1) >> 1};
  }

 private:
  Ints mantissa_;
  Ints shift_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
