/// \file
/// Moves aligned memory that may overlap. A small C library would go byte by byte.
#pragma once

#include <windrow/simd/runs.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Both addresses and `bytes` are multiples of `line_bytes`.
WINDROW_NOINLINE inline void move_lines(Byte* to, const Byte* from, Index bytes) noexcept {
  constexpr Index turn = 4 * line_bytes;
  if (to == from) return;
  if (to < from) {
    const Byte* const end = from + bytes;
    for (; (end - from) % turn != 0; to += line_bytes, from += line_bytes) move_line(to, from);
    for (; from != end; to += turn, from += turn) {
#pragma GCC unroll 4
      for (Index at = 0; at != turn; at += line_bytes) move_line(to + at, from + at);
    }
  } else {
    const Byte* const start = from;
    for (to += bytes, from += bytes; (from - start) % turn != 0;)
      move_line(to -= line_bytes, from -= line_bytes);
    for (; from != start; to -= turn, from -= turn) {
#pragma GCC unroll 4
      for (Index at = line_bytes; at <= turn; at += line_bytes) move_line(to - at, from - at);
    }
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
