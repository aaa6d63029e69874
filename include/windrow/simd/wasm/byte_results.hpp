/// \file
/// Saturating narrows of four vectors to one.
#pragma once

#include <windrow/simd/pieces.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class ByteResults {
 public:
  WINDROW_INLINE ByteResults(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{wasm_i16x8_splat(static_cast<std::int16_t>(zero_point))},
        low_{splat(static_cast<std::int8_t>(low))},
        high_{splat(static_cast<std::int8_t>(high))} {}

  [[nodiscard]] WINDROW_INLINE ByteVector narrow(Ints a, Ints b, Ints c, Ints d) const noexcept {
    const v128_t bytes = wasm_i8x16_narrow_i16x8(halfwords(a, b), halfwords(c, d));
    return as_bytes(lane_clamp(Vector<std::int8_t>::of(bytes), low_, high_));
  }
  WINDROW_INLINE static ByteVector in_order(ByteVector narrowed) noexcept { return narrowed; }

 private:
  [[nodiscard]] WINDROW_INLINE v128_t halfwords(Ints a, Ints b) const noexcept {
    return wasm_i16x8_add_sat(wasm_i16x8_narrow_i32x4(a.data, b.data), zero_point_);
  }

  v128_t zero_point_;
  Vector<std::int8_t> low_;
  Vector<std::int8_t> high_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
