/// \file
/// Table look-ups as gathers.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline constexpr Index translated_bytes = 16;

WINDROW_INLINE void translate_bytes(const Byte* table, const Byte* from, Byte* to) noexcept {
  vstrbq_u8(to, vldrbq_gather_offset_u8(table, vldrbq_u8(from)));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
