/// \file
/// Sums of products that never cross lanes, as in a depthwise filter. Each class has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Element`, `width` | What it reads, and how many at once |
/// | `Group`, `parts` | The `width` sums lie in `parts` vectors, each a `LaneGroup` |
/// | `slot_of(i)` | Where among those the sum of element `i` lies |
/// | `weights(from)` | An operand of `width` elements |
/// | `inputs(from)`, `repeated(from)` | Those, or one in every lane, less the zero point |
/// | `accumulate(sums, inputs, weights)` | Adds the products; integers wrap |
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

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

// `Int8Products`: the back end's best class for int8. `Int16Products`: that for int16 with no zero
// point, whose sums are in order.
#ifndef WINDROW_SIMD_DSP
namespace windrow::detail {
inline namespace WINDROW_ISA {

using Int16Products = LaneProducts<std::int16_t>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
#endif

#if defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/lane_products.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/lane_products.hpp>
#elif defined(WINDROW_SIMD_DSP)
#include <windrow/simd/dsp/lane_products.hpp>
#else

namespace windrow::detail {
inline namespace WINDROW_ISA {

using Int8Products = LaneProducts<std::int8_t>;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
