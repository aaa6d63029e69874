/// \file
/// Parts of a register, through memory.
#pragma once

#include <windrow/simd/pieces.hpp>

#if !defined(WINDROW_SIMD_X86) || WINDROW_SIMD_X86 != 512

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr bool has_masked_moves = false;

/// Copies up to a register of bytes, in a move for each bit of the count.
template <Index size = register_bytes>
WINDROW_INLINE void copy_few_bytes(const Byte* from, Index count, Byte* to) noexcept {
  if ((count & size) != 0) {
    __builtin_memcpy(to, from, size);
    if (size == register_bytes) return;
    from += size, to += size;
  }
  if constexpr (size > 1) copy_few_bytes<size / 2>(from, count, to);
}

WINDROW_NOINLINE inline ByteVector load_first_bytes(const void* from, Index count) noexcept {
  Byte all[register_bytes]{};
  copy_few_bytes(static_cast<const Byte*>(from), count, all);
  return load_bytes(all);
}

WINDROW_NOINLINE inline void store_short_pieces(Byte* to, Index pitch, ByteVector value,
                                                Index width, Index size, Index count) noexcept {
  Byte all[register_bytes];
  store_bytes(all, value);
  for (Index i = 0; i < count; ++i) copy_few_bytes(all + i * size, width, to + i * pitch);
}

template <Index size, Index count>
WINDROW_INLINE void store_pieces(void* to, Index pitch, ByteVector value, Index width) noexcept {
  Byte* const first = static_cast<Byte*>(to);
  if (width == size) [[likely]] {
    WINDROW_UNROLLED
    for (Index i = 0; i < count; ++i)
      __builtin_memcpy(first + i * pitch, reinterpret_cast<const Byte*>(&value) + i * size, size);
    return;
  }
  store_short_pieces(first, pitch, value, width, size, count);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
