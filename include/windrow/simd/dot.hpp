/// \file
/// The steps of a dot product, in `float` and in exact `int8`. `Dot<T>` has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Operand`, `depth` | `depth` elements, ready to be multiplied |
/// | `load(from)` | An operand, from any element's address |
/// | `load(from, offset(zero_point))` | The same less the zero point |
/// | `keep_first(operand, count)` | With zeros from `count` on |
/// | `Sum`, `zero()`, `accumulate(sum, a, b)` | Partial sums of products; integers wrap |
/// | `to_lanes(sum)` | Those as a plain vector |
///
/// On application cores, each lane of a sum also has a meaning of its own: it takes `group`
/// neighbouring elements of an operand. Outer products are built from that, and from:
///
/// | Name | Meaning |
/// |---|---|
/// | `Staged` | An operand's element in memory |
/// | `repeat(from)` | One group of those, for every lane |
/// | `from_lanes(vector)` | The inverse of `to_lanes` |
/// | `clamp(sum, low, high)` | For float: `lane_clamp` |
#pragma once

#include <windrow/simd/lane_group.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// 0, 1, 2 and so on: comparing a vector of these with a count masks a tail.
template <typename T>
inline constexpr T lane_numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

template <typename T>
WINDROW_INLINE Vector<T> keep_first_lanes(Vector<T> value, Index count) noexcept {
  return lane_select(load_vector(lane_numbers<T>) < splat(static_cast<T>(count)), value,
                     splat<T>(0));
}

/// The sums of neighbours in `a`, then those in `b`: one round of adding up so many `vectors`.
template <Index vectors, typename T>
WINDROW_INLINE Vector<T> add_neighbours(Vector<T> a, Vector<T> b) noexcept;

/// Lane `i` of the result is the sum of all lanes of `vectors[i]`.
template <typename T, Index count = lanes<T>>
WINDROW_INLINE Vector<T> lane_totals(const Vector<T>* vectors) noexcept {
  if constexpr (count == 1) {
    return *vectors;
  } else if constexpr (is_application_core) {
    return add_neighbours<count>(lane_totals<T, count / 2>(vectors),
                                 lane_totals<T, count / 2>(vectors + count / 2));
  } else {
    T totals[static_cast<std::size_t>(count)];
    WINDROW_UNROLLED
    for (Index i = 0; i < count; ++i) totals[i] = sum_of_lanes(vectors[i]);
    return load_vector(totals);
  }
}

template <typename T>
struct Dot;

template <>
struct Dot<float> {
  using Operand = Floats;
  using Sum = decltype(Floats::data);  // Bare: GCC keeps a second copy of a wrapped one.
  using Staged = float;
  struct Offset {};
  static constexpr Index depth = lanes<float>;
  static constexpr Index group = 1;

  WINDROW_INLINE static Offset offset(std::int32_t /*zero_point*/) noexcept { return {}; }
  WINDROW_INLINE static Operand load(const float* from, Offset = {}) noexcept {
    return load_vector(from);
  }
  WINDROW_INLINE static Operand keep_first(Operand a, Index count) noexcept {
    return keep_first_lanes(a, count);
  }
  WINDROW_INLINE static Operand repeat(const float* from) noexcept { return splat(*from); }
  WINDROW_INLINE static Sum zero() noexcept { return splat(0.0F).data; }
  WINDROW_INLINE static Sum accumulate(Sum sum, Operand a, Operand b) noexcept {
    return multiply_add(a, b, Floats{sum}).data;
  }
  WINDROW_INLINE static Sum clamp(Sum sum, Sum low, Sum high) noexcept {
    return lane_clamp(Floats{sum}, Floats{low}, Floats{high}).data;
  }
  WINDROW_INLINE static Sum from_lanes(Floats value) noexcept { return value.data; }
  WINDROW_INLINE static Floats to_lanes(Sum sum) noexcept { return Floats{sum}; }
};

/// `Dot<std::int8_t>` in 16 bits. The instructions for bytes saturate, or need an extension.
template <typename Products>
struct HalfwordDot : Products {
  using Staged = std::int16_t;
  using Operand = Vector<Staged>;
  using Offset = Operand;
  using Products::load;
  static constexpr Index depth = lanes<Staged>;
  static constexpr Index group = 2;

  WINDROW_INLINE static Offset offset(std::int32_t zero_point) noexcept {
    return splat(static_cast<Staged>(zero_point));
  }
  WINDROW_INLINE static Operand load(const std::int8_t* from, Offset zero_point) noexcept {
    return load(from) - zero_point;
  }
  WINDROW_INLINE static Operand keep_first(Operand a, Index count) noexcept {
    return keep_first_lanes(a, count);
  }
  WINDROW_INLINE static Operand repeat(const Staged* from) noexcept {
    std::int32_t pair = 0;
    __builtin_memcpy(&pair, from, sizeof pair);
    return lane_bit_cast<Staged>(splat(pair));
  }
  WINDROW_INLINE static auto zero() noexcept {
    return Products::from_lanes(splat<std::int32_t>(0));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

// `Dot<std::int8_t>`. With Helium, `dot_rows` does without it.
#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/dot.hpp>
#elif defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/dot.hpp>
#elif defined(WINDROW_SIMD_WASM)
#include <windrow/simd/wasm/dot.hpp>
#elif defined(WINDROW_SIMD_RVV)
#include <windrow/simd/rvv/dot.hpp>
#elif !defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/scalar/dot.hpp>
#endif
