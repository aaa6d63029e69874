/// \file
/// The logistic function and the hyperbolic tangent in 16-bit fixed point, with the results that
/// TensorFlow Lite's int8 LSTM has from gemmlowp. Each value has a 32-bit lane.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {
namespace q15 {

WINDROW_INLINE Ints all(std::int32_t value) noexcept { return splat(value); }

WINDROW_INLINE Ints saturated(Ints value) noexcept {
  return lane_clamp(value, all(-32768), all(32767));
}

/// `a * b / 2^15`; halves go up.
WINDROW_INLINE Ints product(Ints a, Ints b) noexcept { return (a * b + all(1 << 14)) >> 15; }

/// `value / 2^shift` for a size up to 2^30 and a shift from 1 on; halves go away from zero.
WINDROW_INLINE Ints shifted_down(Ints value, int shift) noexcept {
  return (value + (value >> 31) + all(1 << (shift - 1))) >> shift;
}

/// `e^x`, for a negative `x` with so many integer bits.
WINDROW_INLINE Ints exponential(Ints x, int integer_bits) noexcept {
  // A series about -1/8 takes the last quarter, and a factor for each bit takes the rest.
  const int quarter_bits = 13 - integer_bits;
  const Ints quarter = all(1 << quarter_bits);
  const Ints within = x & (quarter - all(1));
  const Ints u = (within << integer_bits) - all(4096);
  const Ints square = product(u, u);
  const Ints higher = shifted_down(product(square, square), 2) + product(square, u);
  const Ints series = u + shifted_down(product(higher, all(10923)) + square, 1);
  Ints y = lane_min(all(28918) + product(all(28918), series), all(32767));

  const Ints quarters = (within - quarter - x) >> quarter_bits;
  constexpr std::int32_t factors[]{25520, 19875, 12055, 4435, 600, 11};
  WINDROW_UNROLLED
  for (int bit = 0; bit < 6; ++bit)
    y = lane_select((quarters & all(1 << bit)) == all(0), y, product(y, all(factors[bit])));
  return lane_select(quarters < all(64), y, all(0));
}

/// `2 / (1 + y)` in Q2.13, by Newton's method.
WINDROW_INLINE Ints reciprocal(Ints y) noexcept {
  const Ints half = (y + all(32768)) >> 1;
  Ints r = all(23130) + product(half, all(-15420));
  WINDROW_UNROLLED
  for (int turn = 0; turn < 3; ++turn) r = r + (product(r, all(8192) - product(half, r)) << 2);
  return r;
}

enum class Curve { Logistic, Tanh };

/// Replaces whole vectors of int16 values, which have so many integer bits, by Q0.15 results.
template <Curve curve>
WINDROW_NOINLINE void apply(std::int32_t* values, Index count, int integer_bits) noexcept {
  constexpr bool is_tanh = curve == Curve::Tanh;
  const Ints zero = all(0);
  for (std::int32_t* at = values; at != values + count; at += lanes<std::int32_t>) {
    const Ints x = load_vector(at);
    const Ints r = reciprocal(exponential(lane_min(x, zero - x), integer_bits + (is_tanh ? 1 : 0)));
    const Ints above = saturated(is_tanh ? (r - all(8192)) << 2 : r << 1);
    const Ints below = all(is_tanh ? 0 : 32767) - above;
    store_vector(
        at, lane_select(x == zero, all(is_tanh ? 0 : 16384), lane_select(x < zero, below, above)));
  }
}

}  // namespace q15
}  // namespace WINDROW_ISA
}  // namespace windrow::detail
