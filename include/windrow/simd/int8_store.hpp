/// \file
/// `Int8Store` adds the zero point, clamps to `[low, high]` and stores one or two vectors as int8.
#pragma once

#include <windrow/simd/vector.hpp>

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 256
#include <windrow/simd/x86/int8_store.hpp>
#elif defined(WINDROW_SIMD_DSP)
#include <windrow/simd/dsp/int8_store.hpp>
#else

namespace windrow::detail {
inline namespace WINDROW_ISA {

class Int8Store {
 public:
  // The clamp comes first, so that adding the zero point cannot overflow.
  WINDROW_INLINE Int8Store(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{splat(zero_point)},
        low_{splat(low - zero_point)},
        high_{splat(high - zero_point)} {}

  WINDROW_INLINE void operator()(std::int8_t* to, Ints a) const noexcept {
    store_in_range(to, lane_clamp(a, low_, high_) + zero_point_);
  }
  WINDROW_INLINE void operator()(std::int8_t* to, Ints a, Ints b) const noexcept {
    (*this)(to, a);
    (*this)(to + lanes<std::int32_t>, b);
  }

 private:
  Ints zero_point_;
  Ints low_;
  Ints high_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
