/// \file
/// Products of halfwords, and sums across lanes.
#pragma once

#include <windrow/simd/dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <Index vectors, typename T>
WINDROW_INLINE Vector<T> add_neighbours(Vector<T> a, Vector<T> b) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    return vpaddq_f32(a, b);
  else
    return vpaddq_s32(a, b);
}

struct HalfwordProducts {
  using Operand = Vector<std::int16_t>;

  /// A lane for each product; the two of a group meet only at the end.
  struct Sum {
    int32x4_t low;
    int32x4_t high;
  };

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept {
    return vmovl_s8(vld1_s8(from));
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return {vmlal_s16(sum.low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(sum.high, a, b)};
  }
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept {
    return {vzip1q_s32(value, vdupq_n_s32(0)), vzip2q_s32(value, vdupq_n_s32(0))};
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept { return vpaddq_s32(sum.low, sum.high); }
};

template <>
struct Dot<std::int8_t> : HalfwordDot<HalfwordProducts> {};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
