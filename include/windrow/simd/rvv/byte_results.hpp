/// \file
/// Four vectors narrowed to one, as a group of registers.
#pragma once

#include <windrow/simd/pieces.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class ByteResults {
 public:
  // The clamp comes first, so that adding the zero point cannot overflow.
  WINDROW_INLINE ByteResults(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{static_cast<Byte>(zero_point)},
        low_{low - zero_point},
        high_{high - zero_point} {}

  [[nodiscard]] WINDROW_INLINE ByteVector narrow(Ints a, Ints b, Ints c, Ints d) const noexcept {
    using All = Raw<std::int32_t, 16>;
    const All all = __builtin_shufflevector(join(a, b), join(c, d), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
                                            10, 11, 12, 13, 14, 15);
    const All held =
        __builtin_elementwise_min(__builtin_elementwise_max(all, All{} + low_), All{} + high_);
    return __builtin_bit_cast(ByteVector, __builtin_convertvector(held, Raw<Byte>) + zero_point_);
  }
  WINDROW_INLINE static ByteVector in_order(ByteVector narrowed) noexcept { return narrowed; }

 private:
  WINDROW_INLINE static Raw<std::int32_t, 8> join(Ints a, Ints b) noexcept {
    return __builtin_shufflevector(a.data, b.data, 0, 1, 2, 3, 4, 5, 6, 7);
  }

  Byte zero_point_;
  std::int32_t low_;
  std::int32_t high_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
