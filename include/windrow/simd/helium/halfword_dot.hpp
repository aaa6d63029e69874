/// \file
/// Eight products of halfwords an instruction, added in 64 bits.
#pragma once

#include <windrow/simd/pieces.hpp>

namespace windrow::detail {

struct Nibble;

inline namespace WINDROW_ISA {

template <typename W>
struct HalfwordSteps {
  static constexpr bool is_packed = std::is_same_v<W, Nibble>;
  static constexpr Index depth = is_packed ? 16 : 8;
  static constexpr int shift = 0;

  template <std::size_t rows>
  WINDROW_INLINE static void add(const std::int16_t* row, Index pitch, const Byte* weights,
                                 std::int64_t (&sums)[rows]) noexcept {
    const int16x8_t wide = widened(weights);
    WINDROW_UNROLLED
    for (std::size_t i = 0; i < rows; ++i) {
      const std::int16_t* const at = row + static_cast<Index>(i) * pitch;
      if constexpr (is_packed) {
        // The even and the odd inputs meet the low and the high halves of the bytes.
        using Inputs = const std::int16_t[16];
        register int16x8_t even asm("q0");
        register int16x8_t odd asm("q1");
        asm("vld20.16 {q0, q1}, [%2]\n\tvld21.16 {q0, q1}, [%2]"
            : "=w"(even), "=w"(odd)
            : "r"(at), "m"(*reinterpret_cast<Inputs*>(at)));
        sums[i] = vmlaldavaq_s16(sums[i], even, vshrq_n_s16(vshlq_n_s16(wide, 12), 12));
        sums[i] = vmlaldavaq_s16(sums[i], odd, vshrq_n_s16(wide, 4));
      } else {
        sums[i] = vmlaldavaq_s16(sums[i], vldrhq_s16(at), wide);
      }
    }
  }

 private:
  WINDROW_INLINE static int16x8_t widened(const Byte* from) noexcept {
    if constexpr (std::is_same_v<W, std::int16_t>)
      return vreinterpretq_s16_u8(vldrbq_u8(from));
    else if constexpr (std::is_same_v<W, std::uint8_t>)
      return vreinterpretq_s16_u16(vldrbq_u16(from));
    else
      return vldrbq_s16(reinterpret_cast<const std::int8_t*>(from));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
