/// \file
/// The dot product extension's products of bytes.
#pragma once

#include <windrow/simd/tile_dot.hpp>

#ifdef WINDROW_SIMD_NEON_DOT

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct ByteDot {
  using Staged = std::int8_t;
  using Operand = Bytes;
  using Sum = int32x4_t;
  static constexpr Index depth = 16;
  static constexpr Index group = 4;

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept { return load_bytes(from); }
  WINDROW_INLINE static Operand repeat(const Staged* from) noexcept {
    std::int32_t word = 0;
    __builtin_memcpy(&word, from, sizeof word);
    return as_bytes(splat(word));
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand staged, Operand weights) noexcept {
    return vdotq_s32(sum, as_lanes<std::int8_t>(staged), as_lanes<std::int8_t>(weights));
  }
  WINDROW_INLINE static Sum from_lanes(Ints value) noexcept { return value.data; }
  WINDROW_INLINE static Ints to_lanes(Sum sum) noexcept { return sum; }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
