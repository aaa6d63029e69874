/// \file
/// The sine and the cosine of floats of any size, within 2e-7, without the maths library.
#pragma once

#include <windrow/kernels/elementwise/signs.hpp>

namespace windrow::detail {

/// An angle as a count of quarter turns, and what is left over in radians.
struct QuarterTurns {
  std::int32_t count;
  float rest;

  /// For a size of 1 or more. Only those bits of `1 / (2 pi)` are used that reach the fraction.
  static constexpr QuarterTurns of(float size) noexcept {
    constexpr std::uint64_t turns_in_radian[]{0, 0x28BE60DB9391054A, 0x7F09D5F47D4D3770,
                                              0x36D8A5664F10E410};
    const auto bits = std::bit_cast<std::uint32_t>(size);
    const std::uint32_t first = (bits >> 23) - 150 + 64;
    const std::uint64_t window = turns_in_radian[first / 64] << first % 64 |
                                 turns_in_radian[first / 64 + 1] >> 1 >> (63 - first % 64);
    const std::uint64_t fraction = window * ((bits & 0x7FFFFF) | 0x800000);
    const auto rest = static_cast<std::int32_t>(fraction >> 30);  // Within an eighth of a turn.
    return {static_cast<std::int32_t>((fraction + (std::uint64_t{1} << 61)) >> 62),
            static_cast<float>(rest) * (1.57079633F * 0x1p-32F)};
  }
};

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `sin(x + lead * pi / 2)`.
struct SineCurve {
  std::int32_t lead;

  [[nodiscard]] WINDROW_INLINE Floats lanewise(Floats x) const noexcept {
    const Floats rounder = splat(0x1.8p23F);
    const Floats shifted = lane_as_written(multiply_add(x, splat(0.636619772F), rounder));
    const Floats whole = lane_as_written(shifted - rounder);
    Ints count = lane_bit_cast<std::int32_t>(shifted);
    // pi / 2 comes in three parts, of which two are so short that their products are exact.
    Floats rest = x;
    for (const float part : {-0x1.92p0F, -0x1.fb4p-12F, -0x1.4442d2p-24F})
      rest = lane_as_written(multiply_add(whole, splat(part), rest));
    if (max_of_lanes(lane_bit_cast<std::int32_t>(lane_magnitude(x))) > far_bits) [[unlikely]]
      reduce_far_lanes(x, count, rest);

    const Floats square = rest * rest;
    const auto series = [&](float a, float b, float c, float d) WINDROW_INLINE_LAMBDA {
      const Floats high = multiply_add(multiply_add(splat(d), square, splat(c)), square, splat(b));
      return multiply_add(multiply_add(high, square, splat(a)), square, splat(1.0F));
    };
    count = count + splat(lead);
    const Ints sine = lane_bit_cast<std::int32_t>(
        rest * series(-1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880));
    const Ints cosine =
        lane_bit_cast<std::int32_t>(series(-1.0F / 2, 1.0F / 24, -1.0F / 720, 1.0F / 40320));
    const Ints chosen = lane_select((count << 31) < splat<std::int32_t>(0), cosine, sine);
    return lane_bit_cast<float>(chosen ^ (count >> 1 << 31));
  }

 private:
  static constexpr auto far_bits = std::bit_cast<std::int32_t>(8192.0F);

  WINDROW_NOINLINE static void reduce_far_lanes(Floats x, Ints& count, Floats& rest) noexcept {
    float angles[lanes<float>];
    float rests[lanes<float>];
    std::int32_t counts[lanes<float>];
    store_vector(angles, x);
    store_vector(rests, rest);
    store_vector(counts, count);
    for (Index lane = 0; lane < lanes<float>; ++lane) {
      const float size = magnitude(angles[lane]);
      if (!(size > std::bit_cast<float>(far_bits) && size <= highest<float>)) continue;
      const QuarterTurns turns = QuarterTurns::of(size);
      counts[lane] = angles[lane] < 0 ? -turns.count : turns.count;
      rests[lane] = angles[lane] < 0 ? -turns.rest : turns.rest;
    }
    rest = load_vector(rests);
    count = load_vector(counts);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
