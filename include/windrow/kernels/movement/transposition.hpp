/// \file
/// The copy kernel's loops for a plane that is dense along its rows in the target, and along its
/// columns in the source: NCHW to NHWC, and back. Steps and pitches count bytes.
#pragma once

#include <windrow/kernels/planes.hpp>
#include <windrow/simd/transposes.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// For a plane of at least one square each way. Squares at the far edges overlap their neighbours.
template <Index bytes>
void transpose_squares(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  constexpr Index side = square_side<bytes>;
  // A strip at a time, so that the next rows find the source's lines still in the cache.
  constexpr Index strip = 64;
  for (Index start = 0; start < plane.length; start += strip) {
    for (Index next_row = 0; next_row < plane.rows; next_row += side) {
      const Index row = min_of(next_row, plane.rows - side);
      for (Index next = start; next < min_of(start + strip, plane.length); next += side) {
        const Index column = min_of(next, plane.length - side);
        transpose_square<bytes>(from.at + row * bytes + column * from.step, from.step,
                                to.at + row * to.pitch + column * bytes, to.pitch);
      }
    }
  }
}

/// For `pixels` of `channels` elements each, which fill at least a vector for each channel.
template <Index bytes, Index channels>
void interleave_planes(Index pixels, const Byte* from, Index step, Byte* to) noexcept {
  const Index last = pixels * bytes - pick_width;
  for (Index at = 0; at < last; at += pick_width)
    interleave<bytes, channels>(from + at, step, to + at * channels);
  interleave<bytes, channels>(from + last, step, to + last * channels);
}

/// Copies the plane with vectors if it is such a transposition, and large enough.
template <Index bytes>
WINDROW_INLINE bool try_transpose(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  if (from.pitch != bytes || to.step != bytes || from.step == bytes) return false;
  if (min_of(plane.length, plane.rows) >= square_side<bytes>) {
    transpose_squares<bytes>(plane, from, to);
    return true;
  }
  if constexpr (pick_width > 0) {
    if (to.pitch != plane.length * bytes || plane.rows * bytes < pick_width) return false;
    switch (plane.length) {
      case 2: interleave_planes<bytes, 2>(plane.rows, from.at, from.step, to.at); return true;
      case 3: interleave_planes<bytes, 3>(plane.rows, from.at, from.step, to.at); return true;
      case 4: interleave_planes<bytes, 4>(plane.rows, from.at, from.step, to.at); return true;
      default: break;
    }
  }
  return false;
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
