/// \file
/// How a group of channels is laid out for the loops of `simd/packed_tiles.hpp`. Its record holds
/// each channel's start, then the weights, then each channel's constants for rescaling. A format
/// has:
///
/// | Name | Meaning |
/// |---|---|
/// | `lanes`, `slot(lane)` | The channels in a group, and the order of their starts and constants |
/// | `step`, `weight_bytes(depth)` | How many weights of a channel a loop takes at once, and their
/// room | | `lane_place(lane)`, `element_place(k)` | Their sum is the byte that holds a weight |
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/simd/packed_tiles.hpp>

namespace windrow::detail {

/// Filters 0 and 2 are the high bytes of halfwords whose low bytes are filters 1 and 3.
struct HalfwordFilters {
  static constexpr PackedTiles tiles = PackedTiles::Halfwords;
  static constexpr Index lanes = 4;
  static constexpr Index step = 4;

  static constexpr Index slot(Index lane) noexcept { return lane; }
  static constexpr Index weight_bytes(Index depth) noexcept {
    return lanes * align_up(depth, step);
  }
  static constexpr Index lane_place(Index lane) noexcept { return lane / 2 * 4 + 1 - lane % 2; }
  static constexpr Index element_place(Index k) noexcept {
    return k / 4 * 16 + k % 2 * 8 + (k & 2);
  }
};

struct VectorFilters {
  static constexpr PackedTiles tiles = PackedTiles::Vectors;
  static constexpr Index lanes = 4;
  static constexpr Index step = 16;

  static constexpr Index slot(Index lane) noexcept { return lane; }
  static constexpr Index weight_bytes(Index depth) noexcept {
    return lanes * align_up(depth, step);
  }
  static constexpr Index lane_place(Index lane) noexcept { return lane * 16; }
  static constexpr Index element_place(Index k) noexcept { return k / 16 * 64 + k % 16; }
};

/// A depthwise loop takes one tap, and then this many pairs.
constexpr Index pairs_of_taps(Index taps) noexcept { return max_of<Index>(taps / 2, 1); }

/// A word for each channel and pair of taps. A weight is the high byte of its halfword.
struct HalfwordTaps {
  static constexpr PackedTiles tiles = PackedTiles::Halfwords;
  static constexpr Index lanes = 4;
  static constexpr Index step = 1;

  static constexpr Index slot(Index lane) noexcept { return lane; }
  static constexpr Index weight_bytes(Index taps) noexcept { return 16 + 16 * pairs_of_taps(taps); }
  static constexpr Index lane_place(Index lane) noexcept { return lane * 4 + 1; }
  static constexpr Index element_place(Index k) noexcept {
    return k == 0 ? 0 : (k + 1) / 2 * 16 + (k + 1) % 2 * 2;
  }
};

/// Each widening takes the even lanes, or the odd ones.
template <Index width>
struct VectorTaps {
  static constexpr PackedTiles tiles = PackedTiles::Vectors;
  static constexpr Index lanes = width;
  static constexpr Index step = 1;

  static constexpr Index slot(Index lane) noexcept {
    return width == 8 ? lane % 2 * 4 + lane / 2 : lane % 2 * 8 + (lane & 2) * 2 + lane / 4;
  }
  static constexpr Index weight_bytes(Index taps) noexcept {
    return lanes * (1 + 2 * pairs_of_taps(taps));
  }
  static constexpr Index lane_place(Index lane) noexcept { return lane; }
  static constexpr Index element_place(Index k) noexcept { return k * lanes; }
};

}  // namespace windrow::detail
