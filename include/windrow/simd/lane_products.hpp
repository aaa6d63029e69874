/// \file
/// Sums of products that never cross lanes, as in a depthwise filter. Each class has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Element`, `width` | What it reads, and how many at once |
/// | `Group`, `parts` | The `width` sums lie in `parts` vectors, each a `LaneGroup` |
/// | `slot_of(i)` | Where among those the sum of element `i` lies |
/// | `weights(from)` | An operand of `width` elements |
/// | `inputs(from)`, `repeated(from)` | The same, or one element in every lane, less the zero point
/// | | `accumulate(sums, inputs, weights)` | Adds the products; integers wrap |
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/simd/dot.hpp>
#include <windrow/simd/lane_group.hpp>
#include <windrow/simd/rescale.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Moves a pointer, which may end up outside its array. The compiler is kept from replacing it
/// with several others, for which a tile has no registers to spare.
template <typename T>
WINDROW_INLINE void step_over(T*& pointer, Index elements) noexcept {
  pointer = reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) +
                                 static_cast<std::uintptr_t>(elements) * sizeof(T));
  asm("" : "+r"(pointer));
}

/// In the plain vocabulary. `count` is 1, or some whole vectors.
template <typename T, Index count = lanes<SumLane<T>>>
class LaneProducts {
 public:
  using Element = T;
  using Lane = SumLane<T>;
  using Group = LaneGroup<Lane, min_of(count, lanes<Lane>)>;
  static constexpr Index width = count;
  static constexpr Index parts = count / Group::width;
  struct Operand {
    Vector<Lane> part[parts];
  };

  WINDROW_INLINE explicit LaneProducts(std::int32_t zero_point) noexcept
      : zero_point_{splat(zero_point)} {}

  static constexpr Index slot_of(Index element) noexcept { return element; }

  WINDROW_INLINE static Operand weights(const T* from) noexcept {
    return each([from](Index first) { return Group::load(from + first); });
  }
  WINDROW_INLINE Operand inputs(const T* from) const noexcept {
    return each([&](Index first) { return centred(Group::load(from + first)); });
  }
  WINDROW_INLINE Operand repeated(const T* from) const noexcept {
    return each([&](Index) { return centred(splat<Lane>(*from)); });
  }

  WINDROW_INLINE static void accumulate(Vector<Lane>* sums, const Operand& a,
                                        const Operand& b) noexcept {
    WINDROW_UNROLLED
    for (Index i = 0; i < parts; ++i) {
      if constexpr (std::is_floating_point_v<T>)
        sums[i] = multiply_add(a.part[i], b.part[i], sums[i]);
      else
        sums[i] = sums[i] + a.part[i] * b.part[i];
    }
  }

 private:
  WINDROW_INLINE static Operand each(const auto& make) noexcept {
    Operand operand;
    WINDROW_UNROLLED
    for (Index i = 0; i < parts; ++i) operand.part[i] = make(i * Group::width);
    return operand;
  }

  [[nodiscard]] WINDROW_INLINE Vector<Lane> centred(Vector<Lane> value) const noexcept {
    if constexpr (std::is_floating_point_v<T>)
      return value;
    else
      return value - zero_point_;
  }

  Ints zero_point_;
};

#if defined(WINDROW_SIMD_NEON) || defined(WINDROW_SIMD_HELIUM) || defined(WINDROW_SIMD_DSP)

/// Multiplies int8 values in 16 bits, where they fit even less their zero point.
class Int8Products {
 public:
  using Element = std::int8_t;
  using Lane = std::int32_t;
  using Group = LaneGroup<Lane>;

#if defined(WINDROW_SIMD_NEON)
  static constexpr Index width = 8;
  using Operand = int16x8_t;

  WINDROW_INLINE explicit Int8Products(std::int32_t zero_point) noexcept
      : offset_{vdup_n_s8(static_cast<std::int8_t>(zero_point))} {}

  static constexpr Index slot_of(Index element) noexcept { return element; }

  WINDROW_INLINE static Operand weights(const Element* from) noexcept {
    return vmovl_s8(vld1_s8(from));
  }
  WINDROW_INLINE Operand inputs(const Element* from) const noexcept {
    return vsubl_s8(vld1_s8(from), offset_);
  }
  WINDROW_INLINE Operand repeated(const Element* from) const noexcept {
    return vsubl_s8(vld1_dup_s8(from), offset_);
  }
  WINDROW_INLINE static void accumulate(Ints* sums, const Operand& a, const Operand& b) noexcept {
    sums[0] = vmlal_s16(sums[0], vget_low_s16(a), vget_low_s16(b));
    sums[1] = vmlal_high_s16(sums[1], a, b);
  }

 private:
  int8x8_t offset_;

#elif defined(WINDROW_SIMD_HELIUM)
  static constexpr Index width = 8;
  using Operand = int16x8_t;

  WINDROW_INLINE explicit Int8Products(std::int32_t zero_point) noexcept : offset_{zero_point} {}

  /// A widening product takes the even or the odd lanes.
  static constexpr Index slot_of(Index element) noexcept { return element % 2 * 4 + element / 2; }

  WINDROW_INLINE static Operand weights(const Element* from) noexcept { return vldrbq_s16(from); }
  WINDROW_INLINE Operand inputs(const Element* from) const noexcept {
    Operand value = vldrbq_s16(from);
    asm("vsub.i16 %q0, %q0, %1" : "+w"(value) : "r"(offset_));  // Spares a vector register.
    return value;
  }
  WINDROW_INLINE Operand repeated(const Element* from) const noexcept {
    return vdupq_n_s16(static_cast<std::int16_t>(*from - offset_));
  }
  WINDROW_INLINE static void accumulate(Ints* sums, const Operand& a, const Operand& b) noexcept {
    sums[0] = sums[0] + Ints{vmullbq_int_s16(a, b)};
    sums[1] = sums[1] + Ints{vmulltq_int_s16(a, b)};
  }

 private:
  std::int32_t offset_;

#else
  static constexpr Index width = 4;
  struct Operand {
    std::uint32_t even;  ///< Bytes 0 and 2, as halfwords.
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
#endif

 public:
  static constexpr Index parts = width / Group::width;
};

#else

using Int8Products = LaneProducts<std::int8_t>;

#endif

/// Whether int8 values are quicker multiplied as floats: x86 has no widening product that keeps
/// lanes apart, and its fused float product takes a single instruction.
#ifdef WINDROW_SIMD_X86
inline constexpr bool floats_multiply_faster = true;
#else
inline constexpr bool floats_multiply_faster = false;
#endif

/// An `Int8Store` for the `parts` rescaled sums of `Products`.
template <typename Products>
class SumsStore {
 public:
  WINDROW_INLINE SumsStore(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : store_{zero_point, low, high} {}

  WINDROW_INLINE void operator()(std::int8_t* to, const Ints* sums) const noexcept {
    constexpr Index step = lanes<std::int32_t>;
    if constexpr (Products::width < step) {
      std::int8_t all[step];
      store_(all, sums[0]);
      *to = all[0];
    } else {
      WINDROW_UNROLLED
      for (Index i = 0; i + 1 < Products::parts; i += 2)
        store_(to + i * step, sums[i], sums[i + 1]);
      if constexpr (Products::parts == 1) store_(to, sums[0]);
    }
  }

 private:
  Int8Store store_;
};

#ifdef WINDROW_SIMD_HELIUM
/// Narrowing puts the even and the odd lanes back in order.
template <>
class SumsStore<Int8Products> {
 public:
  WINDROW_INLINE SumsStore(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : zero_point_{static_cast<std::int16_t>(zero_point)},
        low_{vdupq_n_s16(static_cast<std::int16_t>(low))},
        high_{vdupq_n_s16(static_cast<std::int16_t>(high))} {}

  WINDROW_INLINE void operator()(std::int8_t* to, const Ints* sums) const noexcept {
    const int16x8_t even = vqmovnbq_s32(vreinterpretq_s16_s32(sums[0].data), sums[0].data);
    const int16x8_t stored = vqaddq_n_s16(vqmovntq_s32(even, sums[1].data), zero_point_);
    vstrbq_s16(to, vminq_s16(vmaxq_s16(stored, low_), high_));
  }

 private:
  std::int16_t zero_point_;
  int16x8_t low_;
  int16x8_t high_;
};
#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
