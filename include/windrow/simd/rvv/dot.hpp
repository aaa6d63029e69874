/// \file
/// Products of halfwords.
#pragma once

#include <windrow/simd/builtin/dot.hpp>
#include <windrow/simd/integer_sums.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct HalfwordProducts {
  using Operand = Vector<std::int16_t>;
  /// A lane for each product, in a pair of registers; the two of a group meet only at the end.
  using Sum = Raw<std::uint32_t, 8>;

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept {
    return load_halfwords(from);
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return sum + __builtin_convertvector(a.data, Sum) * __builtin_convertvector(b.data, Sum);
  }
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept {
    return __builtin_bit_cast(Sum, __builtin_convertvector(value.modular(), Pairs));
  }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept {
    const auto pairs = __builtin_bit_cast(Pairs, sum);
    return Ints::of(__builtin_convertvector(pairs, Raw<std::uint32_t>) +
                    __builtin_convertvector(pairs >> 32, Raw<std::uint32_t>));
  }

 private:
  using Pairs = Raw<std::uint64_t, 4>;
};

template <>
struct Dot<std::int8_t> : HalfwordDot<HalfwordProducts> {
  /// By halfwords: a pair may be misaligned, and a word would change the loop's element width.
  WINDROW_INLINE static Operand repeat(const Staged* from) noexcept {
    constexpr Mask<Staged> is_even{-1, 0, -1, 0, -1, 0, -1, 0};
    return lane_select(is_even, splat(from[0]), splat(from[1]));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
