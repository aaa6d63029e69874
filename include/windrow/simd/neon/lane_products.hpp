/// \file
/// Depthwise products of int8 values in 16 bits, where they fit even less their zero point.
#pragma once

#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class Int8Products {
 public:
  using Element = std::int8_t;
  using Lane = std::int32_t;
  using Group = LaneGroup<Lane>;

  static constexpr Index width = 8;
  static constexpr Index parts = width / Group::width;
  using Operand = int16x8_t;

  WINDROW_INLINE explicit Int8Products(std::int32_t zero_point) noexcept
      : offset_{vdup_n_s8(static_cast<std::int8_t>(zero_point))} {}

  static constexpr Index slot_of(Index element) noexcept { return element; }

  WINDROW_INLINE static Operand weights(const Element* from) noexcept {
    return vmovl_s8(vld1_s8(from));
  }
  WINDROW_INLINE Operand inputs(const Element* from) const noexcept {
    return vsubl_s8(vld1_s8(from), offset_);
  }
  WINDROW_INLINE Operand repeated(const Element* from) const noexcept {
    return vsubl_s8(vld1_dup_s8(from), offset_);
  }
  WINDROW_INLINE static void accumulate(Ints* sums, const Operand& a, const Operand& b) noexcept {
    sums[0] = vmlal_s16(sums[0], vget_low_s16(a), vget_low_s16(b));
    sums[1] = vmlal_high_s16(sums[1], a, b);
  }

 private:
  int8x8_t offset_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
