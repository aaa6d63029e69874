/// \file
/// `translate_bytes` replaces a block of `translated_bytes` with their entries in a table of 256.
#pragma once

#include <windrow/simd/vector.hpp>

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512
#include <windrow/simd/x86/byte_table.hpp>
#elif defined(WINDROW_SIMD_NEON) && !defined(WINDROW_SIMD_ARMV7)
#include <windrow/simd/neon/byte_table.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/byte_table.hpp>
#else

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index translated_bytes = is_application_core ? 16 : 1;

WINDROW_INLINE void translate_bytes(const Byte* table, const Byte* from, Byte* to) noexcept {
#pragma GCC unroll 16
  for (Index i = 0; i < translated_bytes; ++i) to[i] = table[from[i]];
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
