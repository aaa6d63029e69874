/// \file
/// Moves of parts of a register, which touch no other memory. AVX-512 does them with masks, as
/// quickly as whole moves; elsewhere only whole pieces are quick.
#pragma once

#include <windrow/simd/vector.hpp>

/// Before a loop over the registers of a tile, which stay registers only if it is unrolled.
#define WINDROW_UNROLLED _Pragma("GCC unroll 32")

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The bytes of an `Ints` or a `Floats`.
using ByteVector [[gnu::vector_size(sizeof(Ints))]] = std::int8_t;
inline constexpr Index register_bytes = sizeof(ByteVector);

WINDROW_INLINE ByteVector load_bytes(const void* from) noexcept {
  ByteVector value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

WINDROW_INLINE void store_bytes(void* to, ByteVector value) noexcept {
  __builtin_memcpy(to, &value, sizeof value);
}

template <typename T>
WINDROW_INLINE ByteVector as_bytes(Vector<T> value) noexcept {
  return __builtin_bit_cast(ByteVector, value.data);
}

template <typename T>
WINDROW_INLINE Vector<T> as_lanes(ByteVector value) noexcept {
  return Vector<T>{__builtin_bit_cast(decltype(Vector<T>::data), value)};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

// `load_first_bytes(from, count)` reads 1 to `register_bytes` bytes; the others are 0.
//
// `store_pieces<size, count>(to, pitch, value, width)` sees `value` as pieces of `size` bytes, and
// writes the first `width` bytes of the first `count` of those, `pitch` bytes apart. If `pitch` is
// `size`, so is `width`.
#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512
#include <windrow/simd/x86/pieces.hpp>
#else
#include <windrow/simd/scalar/pieces.hpp>
#endif
