/// \file
/// Winograd's minimal filtering on one axis: `side` results of a filter of three taps, from
/// `points = side + 2` products. `MinimalFilter<side>` has:
///
/// | Name | Meaning |
/// |---|---|
/// | `spread(inputs)` | In place, from `points` inputs to one factor of each product |
/// | `taps`, `divisors` | The other factor is the filter's dot product with whole `taps`, divided |
/// | `gather(products)` | In place, from the products to the results |
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <Index side>
struct MinimalFilter;

/// At 0, 1, -1 and infinity.
template <>
struct MinimalFilter<2> {
  static constexpr double taps[4][3]{{1, 0, 0}, {1, 1, 1}, {1, -1, 1}, {0, 0, 1}};
  static constexpr double divisors[4]{1, 2, 2, 1};

  WINDROW_INLINE static void spread(Floats (&d)[4]) noexcept {
    const Floats second = d[1];
    d[0] = d[0] - d[2];
    d[3] = d[3] - second;
    d[1] = d[2] + second;
    d[2] = d[2] - second;
  }

  WINDROW_INLINE static void gather(Floats (&m)[4]) noexcept {
    m[0] = m[0] + m[1] + m[2];
    m[1] = m[1] - m[2] + m[3];
  }
};

/// At 0, a, -a, b, -b and infinity. These `a` and `b` lose far less to rounding than 1 and 2 do.
template <>
struct MinimalFilter<4> {
  static constexpr float a = 0.625F;
  static constexpr float b = 1.5F;
  static constexpr double taps[6][3]{{1, 0, 0}, {64, 40, 25}, {64, -40, 25},
                                     {4, 6, 9}, {4, -6, 9},   {0, 0, 1}};
  static constexpr auto at_a = double(64 * 2 * a * a * (a * a - b * b));
  static constexpr auto at_b = double(4 * 2 * b * b * (b * b - a * a));
  static constexpr double divisors[6]{double(a * a * b * b), at_a, at_a, at_b, at_b, 1};

  WINDROW_INLINE static void spread(Floats (&d)[6]) noexcept {
    const Floats even_a = plus(d[4], -b * b, d[2]);
    const Floats odd_a = plus(d[3], -b * b, d[1]);
    const Floats even_b = plus(d[4], -a * a, d[2]);
    const Floats odd_b = plus(d[3], -a * a, d[1]);
    d[0] = plus(even_a, -a * a, plus(d[2], -b * b, d[0]));
    d[5] = plus(plus(d[5], -b * b, d[3]), -a * a, odd_a);
    d[1] = plus(even_a, a, odd_a);
    d[2] = plus(even_a, -a, odd_a);
    d[3] = plus(even_b, b, odd_b);
    d[4] = plus(even_b, -b, odd_b);
  }

  WINDROW_INLINE static void gather(Floats (&m)[6]) noexcept {
    const Floats even_a = m[1] + m[2];
    const Floats odd_a = (m[1] - m[2]) * splat(a);
    const Floats even_b = m[3] + m[4];
    const Floats odd_b = (m[3] - m[4]) * splat(b);
    m[0] = m[0] + even_a + even_b;
    m[1] = odd_a + odd_b;
    m[2] = plus(even_a * splat(a * a), b * b, even_b);
    m[3] = plus(plus(m[5], a * a, odd_a), b * b, odd_b);
  }

 private:
  WINDROW_INLINE static Floats plus(Floats addend, float factor, Floats value) noexcept {
    return multiply_add(splat(factor), value, addend);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
