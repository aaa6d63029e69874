/// \file
/// Any function from one byte to another, as a table that is filled before the kernel runs.
#pragma once

#include <windrow/simd/byte_table.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename From, typename To = From>
struct Lookup {
  using In = From;
  using Out = To;

  Byte table[256];

  static constexpr Lookup of(const auto& function) noexcept {
    Lookup lookup{};
    for (int i = 0; i < 256; ++i) lookup.table[i] = static_cast<Byte>(function(static_cast<In>(i)));
    return lookup;
  }

  constexpr Out operator()(In x) const noexcept {
    return static_cast<Out>(table[static_cast<Byte>(x)]);
  }

  static constexpr Index block = translated_bytes;

  WINDROW_INLINE void run_block(const In* in, Out* out) const noexcept {
    translate_bytes(table, reinterpret_cast<const Byte*>(in), reinterpret_cast<Byte*>(out));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
