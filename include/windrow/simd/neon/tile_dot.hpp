/// \file
/// The dot product extension's products of bytes.
#pragma once

#include <windrow/simd/tile_dot.hpp>

#ifdef WINDROW_SIMD_NEON_DOT

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct ByteDot {
  using Staged = std::int8_t;
  using Operand = ByteVector;
  using Sum = int32x4_t;
  static constexpr Index depth = 16;
  static constexpr Index group = 4;

  WINDROW_INLINE static Operand load(const std::int8_t* from) noexcept { return load_bytes(from); }
  /// Only the first lane, which a product can name.
  WINDROW_INLINE static int8x8_t repeat(const Staged* from) noexcept {
    float word = 0;
    __builtin_memcpy(&word, from, sizeof word);
#ifdef __clang__
    return vreinterpret_s8_f32(vdup_n_f32(word));
#else
    // Also a barrier: GCC would move all of a tile's loads to its top, and then spill sums.
    int8x8_t first;
    asm volatile("" : "=w"(first) : "0"(word));
    return first;
#endif
  }
  WINDROW_INLINE static Sum accumulate(Sum sum, int8x8_t repeated, Operand weights) noexcept {
    return vdotq_lane_s32(sum, as_lanes<std::int8_t>(weights), repeated, 0);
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
