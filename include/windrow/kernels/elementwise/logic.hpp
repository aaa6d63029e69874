/// \file
/// Operators for the element-wise engine that read `bool`s. They take them as bytes, of which any
/// but 0 is true, since a file or a caller may give any.
#pragma once

#include <windrow/simd/batch_arithmetic.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <IsBatch B>
WINDROW_INLINE auto is_set(const B& x) noexcept {
  return lanewise::compare<lanewise::Order::Unequal>(x, B::all(0));
}

/// Any symmetric function of two `bool`s, by its answers, 0 or 1, when so many are true.
struct TruthTable {
  using Lhs = std::uint8_t;
  using Rhs = std::uint8_t;
  using Out = std::uint8_t;

  Out neither = 0;
  Out one = 0;
  Out both = 0;

  constexpr Out operator()(Lhs a, Rhs b) const noexcept {
    return (a | b) == 0 ? neither : a == 0 || b == 0 ? one : both;
  }

  static constexpr Index block = register_lanes<Out>;

  WINDROW_INLINE void run_block(const Lhs* a, const Rhs* b, Out* out) const noexcept {
    using namespace lanewise;
    using Flags = Batch<Out>;
    const Flags first = Flags::load(a);
    const Flags second = Flags::load(b);
    const Flags some =
        blend(is_set(choose<true>(first, second)), Flags::all(both), Flags::all(one));
    blend(is_set(choose<false>(first, second)), some, Flags::all(neither)).store(out);
  }
};

/// Picks one of two elements of any type, as an integer `T` of their size.
template <typename T>
struct Picking {
  constexpr T operator()(std::uint8_t condition, T a, T b) const noexcept {
    return condition != 0 ? a : b;
  }

  static constexpr Index block = sizeof(T) < 8 ? register_lanes<T> : 0;

  WINDROW_INLINE void run_block(const std::uint8_t* condition, const T* a, const T* b,
                                T* out) const noexcept {
    using namespace lanewise;
    const auto wide = as<Batch<T>>(Batch<std::uint8_t, block>::load(condition));
    blend(is_set(wide), Batch<T>::load(a), Batch<T>::load(b)).store(out);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
