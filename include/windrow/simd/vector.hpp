/// \file
/// The vocabulary that kernels are written in. Integer results are the same on every back end.
///
/// A back end supplies the following; this file adds what can be built from it.
///
/// | Name | Meaning |
/// |---|---|
/// | `Vector<T>`, `Ints`, `Floats` | A register of `T`, of `int32_t`, of `float` |
/// | `+ - *`, and `& \| ^ << >>` for `Ints` | Lane by lane; sums wrap |
/// | `< <= > >= == !=`, `lane_select` | A `Mask<T>`, and the choice that it makes |
/// | `splat`, `load_vector`, `store_vector` | Need only the alignment of `T` |
/// | `load_widened`, `store_narrowed` | `Ints` from, and saturated to, 8, 16 or 32 bits |
/// | `store_in_range` | `Ints` to 8 bits, which they are known to fit |
/// | `lane_min`, `lane_max` | A NaN in the first operand passes through |
/// | `multiply_add` | `a * b + c`, fused where the hardware can |
/// | `lane_divide` | Correctly rounded, which `/` need not be |
/// | `lane_as_written` | As in `strict_float.hpp` |
/// | `lane_sqrt`, `to_floats`, `lane_truncate`, `lane_bit_cast` | As their scalar namesakes |
/// | `lane_high_product`, `lane_rounding_shift`, `lane_shift_left` | As in `fixed_point.hpp` |
#pragma once

#include <windrow/simd/scalar.hpp>

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/vector.hpp>
#elif defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/vector.hpp>
#elif defined(WINDROW_SIMD_WASM)
#include <windrow/simd/wasm/vector.hpp>
#elif defined(WINDROW_SIMD_RVV)
#include <windrow/simd/rvv/vector.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/vector.hpp>
#else
#include <windrow/simd/scalar/vector.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
inline constexpr Index lanes = sizeof(Vector<T>) / sizeof(T);

/// Reads `count <= lanes<T>` elements; the other lanes are 0. For tails, not for inner loops.
template <typename T>
WINDROW_INLINE Vector<T> load_partial(const T* from, Index count) noexcept {
  T all[sizeof(Vector<T>) / sizeof(T)];
  for (Index lane = 0; lane < lanes<T>; ++lane) all[lane] = lane < count ? from[lane] : T{};
  return load_vector(all);
}

/// Writes the first `count <= lanes<T>` lanes.
template <typename T>
WINDROW_INLINE void store_partial(T* to, Vector<T> value, Index count) noexcept {
  T all[sizeof(Vector<T>) / sizeof(T)];
  store_vector(all, value);
  for (Index lane = 0; lane < lanes<T>; ++lane)
    if (lane < count) to[lane] = all[lane];
}

template <typename T>
WINDROW_INLINE Ints load_widened_partial(const T* from, Index count) noexcept {
  T all[lanes<std::int32_t>];
  for (Index lane = 0; lane < lanes<std::int32_t>; ++lane)
    all[lane] = lane < count ? from[lane] : T{};
  return load_widened(all);
}

template <typename T>
WINDROW_INLINE void store_narrowed_partial(T* to, Ints value, Index count) noexcept {
  T all[lanes<std::int32_t>];
  store_narrowed(all, value);
  for (Index lane = 0; lane < lanes<std::int32_t>; ++lane)
    if (lane < count) to[lane] = all[lane];
}

/// NaN passes through.
template <typename T>
WINDROW_INLINE Vector<T> lane_clamp(Vector<T> value, Vector<T> low, Vector<T> high) noexcept {
  return lane_min(lane_max(value, low), high);
}

/// Wraps. For SSE2, xsimd's `*` multiplies signed scalars, which must not overflow.
WINDROW_INLINE Ints lane_low_product(Ints a, Ints b) noexcept {
  using Words [[gnu::vector_size(sizeof(Ints))]] = std::uint32_t;
  const Words product = __builtin_bit_cast(Words, a.data) * __builtin_bit_cast(Words, b.data);
  return Ints{__builtin_bit_cast(decltype(a.data), product)};
}

/// Folds the lanes into one value with `combine`, first lane first.
template <typename T, typename Combine>
WINDROW_INLINE T reduce_lanes(Vector<T> value, Combine combine) noexcept {
  T all[sizeof(Vector<T>) / sizeof(T)];
  store_vector(all, value);
  T result = all[0];
  for (Index lane = 1; lane < lanes<T>; ++lane) result = combine(result, all[lane]);
  return result;
}

template <typename T>
WINDROW_INLINE T sum_of_lanes(Vector<T> value) noexcept {
  return reduce_lanes(value, [](T a, T b) { return wrapping_sum(a, b); });
}

template <typename T>
WINDROW_INLINE T max_of_lanes(Vector<T> value) noexcept {
  return reduce_lanes(value, [](T a, T b) { return max_of(a, b); });
}

/// `rescale`, with a multiplier for each lane.
template <typename T>
WINDROW_INLINE Vector<T> lane_rescale(Vector<T> value, Vector<T> mantissa,
                                      Vector<T> exponent) noexcept {
  const Vector<T> left = lane_max(exponent, splat<T>(0));
  return lane_rounding_shift(lane_high_product(lane_shift_left(value, left), mantissa),
                             left - exponent);
}

template <typename T>
WINDROW_INLINE Vector<T> lane_rescale(Vector<T> value, Multiplier multiplier) noexcept {
  const T left = max_of<T>(multiplier.exponent, 0);
  const Vector<T> raised = lane_shift_left(value, splat(left));
  return lane_rounding_shift(lane_high_product(raised, splat(multiplier.mantissa)),
                             splat<T>(left - multiplier.exponent));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
