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

  WINDROW_INLINE explicit Int8Products(std::int32_t zero_point) noexcept : offset_{zero_point} {}

  /// A widening product takes the even or the odd lanes.
  static constexpr Index slot_of(Index element) noexcept { return element % 2 * 4 + element / 2; }

  WINDROW_INLINE static Operand weights(const Element* from) noexcept { return vldrbq_s16(from); }
  WINDROW_INLINE Operand inputs(const Element* from) const noexcept {
    Operand value = vldrbq_s16(from);
    asm("vsub.i16 %q0, %q0, %1" : "+w"(value) : "r"(offset_));  // Spares a vector register.
    return value;
  }
  WINDROW_INLINE Operand repeated(const Element* from) const noexcept {
    return vdupq_n_s16(static_cast<std::int16_t>(*from - offset_));
  }
  WINDROW_INLINE static void accumulate(Ints* sums, const Operand& a, const Operand& b) noexcept {
    sums[0] = sums[0] + Ints{vmullbq_int_s16(a, b)};
    sums[1] = sums[1] + Ints{vmulltq_int_s16(a, b)};
  }

 private:
  std::int32_t offset_;
};

/// Narrowing puts the even and the odd lanes back in order.
template <>
class SumsStore<Int8Products> {
 public:
  WINDROW_INLINE SumsStore(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{static_cast<std::int16_t>(zero_point)},
        low_{vdupq_n_s16(static_cast<std::int16_t>(low))},
        high_{vdupq_n_s16(static_cast<std::int16_t>(high))} {}

  WINDROW_INLINE void operator()(std::int8_t* to, const Ints* sums) const noexcept {
    const int16x8_t even = vqmovnbq_s32(vreinterpretq_s16_s32(sums[0].data), sums[0].data);
    const int16x8_t stored = vqaddq_n_s16(vqmovntq_s32(even, sums[1].data), zero_point_);
    vstrbq_s16(to, vminq_s16(vmaxq_s16(stored, low_), high_));
  }

 private:
  std::int16_t zero_point_;
  int16x8_t low_;
  int16x8_t high_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
