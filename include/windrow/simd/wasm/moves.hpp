/// \file
/// Shuffles of bytes.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr bool has_streaming_stores = false;
template <Index bytes>
inline constexpr bool shuffles_across = false;
inline constexpr Index pick_width = 16;

WINDROW_INLINE v128_t look_up(const Byte* from, const Byte* index) noexcept {
  return wasm_i8x16_swizzle(wasm_v128_load(from), wasm_v128_load(index));
}

WINDROW_INLINE v128_t look_up(const Byte* from, Index /*next*/, const Byte* index) noexcept {
  return look_up(from, index);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
