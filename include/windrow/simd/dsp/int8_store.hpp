/// \file
/// Sums to bytes, without comparisons.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class Int8Store {
 public:
  // Two saturations stand for comparisons: `low` is moved to 0 for one, `high` to 255 for the
  // other.
  WINDROW_INLINE Int8Store(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : to_zero_{zero_point - low}, to_top_{255 - (high - low)}, back_{high - 255} {}

  WINDROW_INLINE void operator()(std::int8_t* to, Ints a) const noexcept {
    asm("qadd %0, %0, %1\n\tusat %0, #8, %0\n\tuqadd8 %0, %0, %2"
        : "+&r"(a.data)
        : "r"(to_zero_), "r"(to_top_));
    *to = static_cast<std::int8_t>(a.data + back_);
  }
  WINDROW_INLINE void operator()(std::int8_t* to, Ints a, Ints b) const noexcept {
    (*this)(to, a);
    (*this)(to + 1, b);
  }

 private:
  std::int32_t to_zero_;
  std::int32_t to_top_;
  std::int32_t back_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
