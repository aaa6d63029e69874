/// \file
/// Cuts a range of a loop nest into planes, so that a kernel picks its row loop once for many
/// rows, however short they are.
#pragma once

#include <windrow/tensor/loops.hpp>

namespace windrow::detail {

/// `rows` rows of `length` elements.
struct Plane {
  Index length;
  Index rows;
};

/// Where one tensor keeps a plane: `step` from one element to the next, `pitch` from row to row.
template <typename T>
struct Grid {
  T* at;
  Index step;
  Index pitch;

  /// The same grid, starting further in.
  [[nodiscard]] constexpr Grid from(Index row, Index column) const noexcept {
    return {at + row * pitch + column * step, step, pitch};
  }

  /// Whether the whole plane is one dense run.
  [[nodiscard]] constexpr bool is_flat(Plane plane) const noexcept {
    return step == 1 && (plane.rows == 1 || pitch == plane.length);
  }
};

/// A stretch of the three innermost loops, and where it starts in each tensor.
template <std::size_t count>
struct Box {
  static constexpr Index depth = 3;
  Index extent[depth];
  Index offset[count];
};

/// All of at most three loops.
template <std::size_t count>
WINDROW_INLINE constexpr Box<count> whole_box(const Loops<count>& loops) noexcept {
  return {{loops.loop[0].extent, max_of<Index>(loops.loop[1].extent, 1),
           max_of<Index>(loops.loop[2].extent, 1)},
          {}};
}

/// Any range of a single loop, as a compiled model's bands and slices take.
template <std::size_t count>
WINDROW_INLINE constexpr Box<count> row_box(const Loops<count>& loops, Range range) noexcept {
  Box<count> box{{range.end - range.begin, 1, 1}, {}};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) box.offset[i] = range.begin * loops.loop[0].stride[i];
  return box;
}

/// The largest box that starts a non-empty range and lies within it.
template <std::size_t count>
constexpr Box<count> first_box(const Loops<count>& loops, Range range) noexcept {
  Box<count> box{{1, 1, 1}, {}};
  Index position = range.begin;
  Index room = range.end - range.begin;
  for (Index level = 0; level < loops.depth; ++level) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"  // A step stores only the loops that it has.
    const auto loop = loops.loop[level];
#pragma GCC diagnostic pop
    const Index index = position % loop.extent;
    position /= loop.extent;
    for (std::size_t i = 0; i < count; ++i) box.offset[i] += index * loop.stride[i];
    if (level >= box.depth || room == 0) continue;
    box.extent[level] = min_of(loop.extent - index, room);
    room = index == 0 ? room / loop.extent : 0;
  }
  return box;
}

/// Calls `visit(plane, offsets)` for the planes that make up `range`, in order. `offsets` tells,
/// in elements, where the plane starts in each tensor.
template <std::size_t count, typename Visit>
WINDROW_INLINE void for_each_plane(const Loops<count>& loops, Range range,
                                   const Visit& visit) noexcept {
  // The usual case needs no division, and with constant loops it leaves nothing but the visit.
  const bool is_one_box = range.end - range.begin == loops.size && loops.depth <= Box<count>::depth;
  const bool is_one_row = __builtin_constant_p(loops.depth) && loops.depth == 1;
  while (range.begin < range.end) {
    Box<count> box = whole_box(loops);
    if (is_one_row)
      box = row_box(loops, range);
    else if (!is_one_box)
      box = first_box(loops, range);
    for (Index layer = 0; layer < box.extent[2]; ++layer) {
      visit(Plane{box.extent[0], box.extent[1]}, box.offset);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) box.offset[i] += loops.loop[2].stride[i];
    }
    if (is_one_box || is_one_row) return;
    range.begin += box.extent[0] * box.extent[1] * box.extent[2];
  }
}

}  // namespace windrow::detail
