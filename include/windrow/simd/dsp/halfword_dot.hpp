/// \file
/// Two products of halfwords an instruction, added in 64 bits.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/simd/pieces.hpp>

namespace windrow::detail {

struct Nibble;

inline namespace WINDROW_ISA {

/// A word of weights at a time.
template <typename W>
struct HalfwordSteps {
  static constexpr bool is_packed = std::is_same_v<W, Nibble>;
  static constexpr Index depth = is_packed ? 8 : std::is_same_v<W, std::int16_t> ? 2 : 4;
  /// A nibble is left at the top of its halfword, which spares extending its sign.
  static constexpr int shift = is_packed ? 12 : 0;

  template <std::size_t rows>
  WINDROW_INLINE static void add(const std::int16_t* row, Index pitch, const Byte* weights,
                                 std::int64_t (&sums)[rows]) noexcept {
    const auto add_pair = [&](Index k, std::uint32_t pair) WINDROW_INLINE_LAMBDA {
      WINDROW_UNROLLED
      for (std::size_t i = 0; i < rows; ++i) {
        const std::int16_t* const at = row + static_cast<Index>(i) * pitch + k;
        asm("smlald %Q0, %R0, %1, %2"
            : "+r"(sums[i])
            : "r"(load<std::uint32_t>(reinterpret_cast<const Byte*>(at))), "r"(pair));
      }
    };
    // `even` holds elements `k` and `k + depth / 2`, and `odd` those after them.
    const auto add_pairs = [&](Index k, std::uint32_t even, std::uint32_t odd)
                               WINDROW_INLINE_LAMBDA {
                                 std::uint32_t front = 0;
                                 asm("pkhbt %0, %2, %1, lsl #16\n\tpkhtb %1, %1, %2, asr #16"
                                     : "=&r"(front), "+r"(odd)
                                     : "r"(even));
                                 add_pair(k, front);
                                 add_pair(k + depth / 2, odd);
                               };
    auto word = load<std::uint32_t>(weights);
    if constexpr (is_packed) {
      constexpr std::uint32_t tops = 0xF000F000;
      add_pairs(0, word << 12 & tops, word << 8 & tops);
      add_pairs(2, word << 4 & tops, word & tops);
    } else if constexpr (sizeof(W) == 1) {
      std::uint32_t even = 0;
      if constexpr (std::is_signed_v<W>)
        asm("sxtb16 %0, %1\n\tsxtb16 %1, %1, ror #8" : "=&r"(even), "+r"(word));
      else
        asm("uxtb16 %0, %1\n\tuxtb16 %1, %1, ror #8" : "=&r"(even), "+r"(word));
      add_pairs(0, even, word);
    } else {
      add_pair(0, word);
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
