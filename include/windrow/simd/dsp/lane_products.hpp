/// \file
/// Depthwise products in 16 bits, where int8 values fit even less their zero point.
#pragma once

#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

class Int8Products {
 public:
  using Element = std::int8_t;
  using Lane = std::int32_t;
  using Group = LaneGroup<Lane>;

  static constexpr Index width = 4;
  static constexpr Index parts = width / Group::width;
  struct Operand {
    std::uint32_t even;  ///< ByteVector 0 and 2, as halfwords.
    std::uint32_t odd;
  };

  WINDROW_INLINE explicit Int8Products(std::int32_t zero_point) noexcept
      : offset_{twice(static_cast<std::uint32_t>(-zero_point))} {}

  static constexpr Index slot_of(Index element) noexcept { return element; }

  // In assembly, since the compilers do not fold a rotation into an extension.
  WINDROW_INLINE static Operand weights(const Element* from) noexcept {
    Operand a{0, word_at(from)};
    asm("sxtb16 %0, %1\n\tsxtb16 %1, %1, ror #8" : "=&r"(a.even), "+r"(a.odd));
    return a;
  }
  WINDROW_INLINE Operand inputs(const Element* from) const noexcept {
    Operand a{0, word_at(from)};
    asm("sxtab16 %0, %2, %1\n\tsxtab16 %1, %2, %1, ror #8"
        : "=&r"(a.even), "+r"(a.odd)
        : "r"(offset_));
    return a;
  }
  WINDROW_INLINE Operand repeated(const Element* from) const noexcept {
    const std::uint32_t pair = twice(static_cast<std::uint32_t>(*from) + offset_);
    return {pair, pair};
  }
  WINDROW_INLINE static void accumulate(Ints* sums, const Operand& a, const Operand& b) noexcept {
    const auto both_halves = [](Ints& low, Ints& high, std::uint32_t x, std::uint32_t y) {
      asm("smlabb %0, %2, %3, %0\n\tsmlatt %1, %2, %3, %1"
          : "+&r"(low.data), "+r"(high.data)
          : "r"(x), "r"(y));
    };
    both_halves(sums[0], sums[2], a.even, b.even);
    both_halves(sums[1], sums[3], a.odd, b.odd);
  }

 private:
  static constexpr std::uint32_t twice(std::uint32_t half) noexcept {
    return (half & 0xFFFF) * 0x10001;
  }
  WINDROW_INLINE static std::uint32_t word_at(const Element* from) noexcept {
    return load<std::uint32_t>(reinterpret_cast<const Byte*>(from));
  }

  std::uint32_t offset_;
};

class Int16Products {
 public:
  using Element = std::int16_t;
  using Lane = std::int32_t;

  static constexpr Index width = 4;
  static constexpr Index parts = width;
  struct Operand {
    std::uint32_t pairs[2];
  };

  WINDROW_INLINE explicit Int16Products(std::int32_t /*zero_point*/) noexcept {}

  WINDROW_INLINE static Operand weights(const Element* from) noexcept {
    const auto* const bytes = reinterpret_cast<const Byte*>(from);
    return {{load<std::uint32_t>(bytes), load<std::uint32_t>(bytes + 4)}};
  }
  WINDROW_INLINE static Operand inputs(const Element* from) noexcept { return weights(from); }
  WINDROW_INLINE static Operand repeated(const Element* from) noexcept {
    const std::uint32_t pair = static_cast<std::uint16_t>(*from) * std::uint32_t{0x10001};
    return {{pair, pair}};
  }
  WINDROW_INLINE static void accumulate(Ints* sums, const Operand& a, const Operand& b) noexcept {
    WINDROW_UNROLLED
    for (Index i = 0; i < 2; ++i)
      asm("smlabb %0, %2, %3, %0\n\tsmlatt %1, %2, %3, %1"
          : "+&r"(sums[2 * i].data), "+r"(sums[2 * i + 1].data)
          : "r"(a.pairs[i]), "r"(b.pairs[i]));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
