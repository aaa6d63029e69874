/// \file
/// The one strided copy, written by element size. It needs no alignment. It may read small gaps
/// between the elements, but nothing before the first of them or after the last.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/kernels/movement/transposition.hpp>
#include <windrow/kernels/planes.hpp>
#include <windrow/simd/row_packer.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

// In this file a grid's step and pitch count bytes.

/// Covers each row with pieces of `width` elements. The last piece overlaps the one before it.
template <Index width, typename CopyPiece>
WINDROW_INLINE void copy_pieces(Plane plane, Grid<const Byte> from, Grid<Byte> to,
                                CopyPiece copy_piece) noexcept {
  const Index last = plane.length - width;
  for (Index row = 0; row < plane.rows; ++row) {
    for (Index i = 0; i < last; i += width) copy_piece(from.from(row, i).at, to.from(row, i).at);
    copy_piece(from.from(row, last).at, to.from(row, last).at);
  }
}

/// For rows of fewer than `2 * width` bytes: at most two moves each, as wide as will fit.
template <Index width>
WINDROW_INLINE void copy_short_runs(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  if constexpr (width > 1)
    if (plane.length < width) return copy_short_runs<width / 2>(plane, from, to);
  const Index last = plane.length - width;
  if (last == 0) {
    Index row = 0;
    // Stores are scarcer than loads, so two rows that fill a vector share one.
    if constexpr (2 * width == widest_move && width >= 16) {
      const Index paired = to.pitch == width ? plane.rows - 1 : 0;
#pragma GCC unroll 4
      for (; row < paired; row += 2)
        join_halves(from.from(row, 0).at, from.from(row + 1, 0).at, to.at + row * width);
    }
#pragma GCC unroll 4
    for (; row < plane.rows; ++row) move_bytes<width>(from.from(row, 0).at, to.from(row, 0).at);
    return;
  }
  for (Index row = 0; row < plane.rows; ++row) {
    move_bytes<width>(from.from(row, 0).at, to.from(row, 0).at);
    move_bytes<width>(from.from(row, 0).at + last, to.from(row, 0).at + last);
  }
}

/// For rows so long that aligned stores repay the move that they cost.
WINDROW_INLINE void copy_aligned_runs(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  const Index last = plane.length - widest_move;
  for (Index row = 0; row < plane.rows; ++row) {
    const Byte* const in = from.from(row, 0).at;
    Byte* const out = to.from(row, 0).at;
    move_bytes<widest_move>(in, out);
#pragma GCC unroll 2
    for (Index i = distance_to_alignment(out + 1) + 1; i < last; i += widest_move)
      move_bytes<widest_move>(in + i, out + i);
    move_bytes<widest_move>(in + last, out + last);
  }
}

/// Copies dense rows, whose length counts bytes.
inline void copy_runs(Plane plane, const Byte* source, Index source_pitch, Byte* target,
                      Index target_pitch) noexcept {
  const Grid<const Byte> from{source, 1, source_pitch};
  const Grid<Byte> to{target, 1, target_pitch};
  if constexpr (is_application_core) {
    if (plane.length < widest_move) return copy_short_runs<widest_move / 2>(plane, from, to);
    // From here on a call costs little, and the C library knows this processor's caches.
    if (plane.length >= 32 * widest_move) {
      for (Index row = 0; row < plane.rows; ++row)
        __builtin_memcpy(to.from(row, 0).at, from.from(row, 0).at,
                         static_cast<std::size_t>(plane.length));
      return;
    }
    if (plane.length >= 8 * widest_move) return copy_aligned_runs(plane, from, to);
  }
  copy_pieces<widest_move>(plane, from, to,
                           [](const Byte* in, Byte* out) { move_bytes<widest_move>(in, out); });
}

template <Index bytes>
WINDROW_INLINE void copy_one_by_one(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  for (Index row = 0; row < plane.rows; ++row) {
    Index i = 0;
    if constexpr (is_application_core) {
      for (; i + 4 <= plane.length; i += 4) {
#pragma GCC unroll 4
        for (Index k = 0; k < 4; ++k)
          move_bytes<bytes>(from.from(row, i + k).at, to.from(row, i + k).at);
      }
    }
    for (; i < plane.length; ++i) move_bytes<bytes>(from.from(row, i).at, to.from(row, i).at);
  }
}

template <Index bytes, Index step>
WINDROW_INLINE void pick_rows(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  constexpr Index width = pick_size<bytes> / bytes;
  const Index last = plane.length - width;
  for (Index row = 0; row < plane.rows; ++row) {
    const Byte* const in = from.from(row, 0).at;
    Byte* const out = to.from(row, 0).at;
    for (Index i = 0; i < last; i += width)
      pick<bytes, step, true>(in + i * step * bytes, out + i * bytes);
    pick<bytes, step>(in + last * step * bytes, out + last * bytes);
  }
}

template <Index bytes>
WINDROW_INLINE void fill_rows(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  using Bits = IntegerOfSize<bytes>;
  for (Index row = 0; row < plane.rows; ++row) {
    const auto repeated = lane_bit_cast<Byte>(splat(load<Bits>(from.from(row, 0).at)));
    copy_pieces<lanes<Bits>>({plane.length, 1}, from, {to.from(row, 0).at, bytes, 0},
                             [repeated](const Byte*, Byte* out) { store_vector(out, repeated); });
  }
}

/// Copies to dense rows with vectors, if there is a loop for the source's step.
template <Index bytes>
WINDROW_INLINE bool try_vector_copy(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  if (from.step == 0 && plane.length * bytes >= widest_move) {
    fill_rows<bytes>(plane, from, to);
    return true;
  }
  if constexpr (pick_width > 0) {
    if (plane.length * bytes < pick_size<bytes>) return false;
    switch (from.step) {
      case -bytes: pick_rows<bytes, -1>(plane, from, to); return true;
      case 2 * bytes: pick_rows<bytes, 2>(plane, from, to); return true;
      case 3 * bytes: pick_rows<bytes, 3>(plane, from, to); return true;
      case 4 * bytes: pick_rows<bytes, 4>(plane, from, to); return true;
      default: break;
    }
  }
  return false;
}

/// Copies a plane whose rows are not dense on both sides.
template <Index bytes>
void copy_scattered(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  constexpr bool fits_lanes = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
  if constexpr (fits_lanes)
    if (to.step == bytes && try_vector_copy<bytes>(plane, from, to)) return;

  // Short rows are walked down their columns, so that the inner loop is the long one.
  const bool by_columns = plane.length < 8 && plane.rows > plane.length;
  if (by_columns) {
    plane = {plane.rows, plane.length};
    from = {from.at, from.pitch, from.step};
    to = {to.at, to.pitch, to.step};
  }
  // Where the next row uses the same cache lines, a strip at a time finds them still there.
  const bool revisits =
      plane.rows > 1 && (by_columns || magnitude(from.pitch) < magnitude(from.step));
  const Index strip = revisits ? 128 : plane.length;
  for (Index column = 0; column < plane.length; column += strip)
    copy_one_by_one<bytes>({min_of(strip, plane.length - column), plane.rows}, from.from(0, column),
                           to.from(0, column));
}

template <Index bytes>
WINDROW_INLINE void copy_plane(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  const Index run = plane.length * bytes;
  if (from.step == bytes && to.step == bytes && (is_application_core || run >= widest_move))
    copy_runs({run, plane.rows}, from.at, from.pitch, to.at, to.pitch);
  else if constexpr (is_application_core)
    copy_scattered<bytes>(plane, from, to);
  else
    copy_one_by_one<bytes>(plane, from, to);
}

template <Index bytes>
WINDROW_NOINLINE void copy_left_over(Plane plane, Grid<const Byte> from, Grid<Byte> to) noexcept {
  copy_plane<bytes>(plane, from, to);
}

/// Copies short rows to a dense target several at a time, if that is the quickest way.
template <Index bytes>
WINDROW_NOINLINE bool try_packing(const Loops<2>& loops, const Byte* from, Byte* to,
                                  Range range) noexcept {
  const auto& [length, step] = loops.loop[0];
  const auto& [count, pitch] = loops.loop[1];
  const ShortRows<bytes> rows{length, step[0] * bytes, pitch[0] * bytes};
  const Index group = min_of(rows.most_at_once(), count);
  const Index run = length * bytes;
  const Index moves = step[0] != 1 ? length : std::has_single_bit(std::size_t(run)) ? 1 : 2;
  if (group * moves < 4 || (pitch[0] == 0 && !Shuffle<bytes>::is_exact)) return false;

  const RowPacker<bytes> packer{rows, group};
  for_each_plane(loops, range, [&](Plane plane, const Index* offset) WINDROW_INLINE_LAMBDA {
    const Grid<const Byte> source{from + offset[0] * bytes, rows.step, rows.pitch};
    const Grid<Byte> target{to + offset[1] * bytes, bytes, run};
    const Range packed =
        plane.length == loops.loop[0].extent ? packer.part_of(plane.rows) : Range{};
    if (packed.begin > 0) copy_left_over<bytes>({plane.length, packed.begin}, source, target);
    if (packed.end > 0) packer.pack(packed, source.at, target.at);
    if (packed.end < plane.rows)
      copy_left_over<bytes>({plane.length, plane.rows - packed.end}, source.from(packed.end, 0),
                            target.from(packed.end, 0));
  });
  return true;
}

/// Copies the elements in `range`. A source stride of 0 repeats an element. The two tensors must
/// not share an element.
template <Index bytes>
void copy_elements(const Loops<2>& loops, const Byte* from, Byte* to, Range range) noexcept {
  const auto& step = loops.loop[0].stride;
  const auto& pitch = loops.loop[1].stride;
  if constexpr (pack_width > 0 && bytes <= 8 && (bytes & (bytes - 1)) == 0)
    if (const Index length = loops.loop[0].extent; length * bytes <= pack_width && step[1] == 1 &&
                                                   pitch[1] == length && loops.size > 15 * length)
      if (try_packing<bytes>(loops, from, to, range)) return;
  for_each_plane(loops, range, [&](Plane plane, const Index* offset) WINDROW_INLINE_LAMBDA {
    const Grid<const Byte> source{from + offset[0] * bytes, step[0] * bytes, pitch[0] * bytes};
    const Grid<Byte> target{to + offset[1] * bytes, step[1] * bytes, pitch[1] * bytes};
    if constexpr (is_application_core && (bytes == 1 || bytes == 2 || bytes == 4))
      if (try_transpose<bytes>(plane, source, target)) return;
    copy_plane<bytes>(plane, source, target);
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
