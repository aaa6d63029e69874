/// \file
/// Parts of a register, through AVX-512's masks.
#pragma once

#include <windrow/simd/pieces.hpp>

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr bool has_masked_moves = true;

constexpr std::uint64_t first_bytes(Index count) noexcept {
  return ~std::uint64_t{0} >> (register_bytes - count);
}

WINDROW_INLINE ByteVector load_first_bytes(const void* from, Index count) noexcept {
  return reinterpret_cast<ByteVector>(_mm512_maskz_loadu_epi8(first_bytes(count), from));
}

template <Index size, Index count>
WINDROW_INLINE void store_pieces(void* to, Index pitch, ByteVector value, Index width) noexcept {
  const auto all = reinterpret_cast<__m512i>(value);
  if (count > 1 && pitch == size)
    return _mm512_mask_storeu_epi8(to, first_bytes(size * count), all);
  WINDROW_UNROLLED
  for (Index i = 0; i < count; ++i)
    _mm512_mask_storeu_epi8(static_cast<Byte*>(to) + i * (pitch - size),
                            first_bytes(width) << i * size, all);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
