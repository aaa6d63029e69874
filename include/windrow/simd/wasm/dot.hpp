/// \file
/// Products of halfwords.
#pragma once

#include <windrow/simd/builtin/dot.hpp>
#include <windrow/simd/integer_sums.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct HalfwordProducts {
  using Operand = Vector<std::int16_t>;
  using Sum = Ints;

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept {
    return load_halfwords(from);
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return sum + Ints{wasm_i32x4_dot_i16x8(Ints::of(a).data, Ints::of(b).data)};
  }
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept { return value; }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept { return sum; }
};

template <>
struct Dot<std::int8_t> : HalfwordDot<HalfwordProducts> {};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
