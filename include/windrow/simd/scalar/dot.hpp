/// \file
/// Products of bytes, one at a time.
#pragma once

#include <windrow/simd/dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <>
struct Dot<std::int8_t> {
  using Operand = std::int32_t;
  using Offset = std::int32_t;
  using Sum = std::int32_t;
  static constexpr Index depth = 1;

  WINDROW_INLINE static Offset offset(std::int32_t zero_point) noexcept { return zero_point; }
  WINDROW_INLINE static Operand load(const std::int8_t* from, Offset zero_point = 0) noexcept {
    return *from - zero_point;
  }
  WINDROW_INLINE static Operand keep_first(Operand a, Index count) noexcept {
    return count > 0 ? a : 0;
  }
  WINDROW_INLINE static Sum zero() noexcept { return 0; }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return wrapping_sum(sum, a * b);
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept { return {sum}; }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
