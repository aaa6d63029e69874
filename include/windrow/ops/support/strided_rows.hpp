/// \file
/// Brings any strides to a routine for dense rows, which it calls through a pointer. All
/// element-wise operators of a loader share it, so each one costs just its row loop. For
/// application cores.
#pragma once

#include <windrow/graph/call.hpp>
#include <windrow/kernels/movement/copy.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// An arithmetic over `count` tensors, of which the last is its output. Grids count bytes.
template <std::size_t count>
struct DenseRows {
  void (*run)(const Call&, Plane, const Grid<Byte>* grids, bool streams);
  Index block;  ///< Rows shorter than this are slow.
  Index element_bytes[count];
};

WINDROW_NOINLINE inline void copy_plane_of(Index bytes, Plane plane, Grid<Byte> from,
                                           Grid<Byte> to) noexcept {
  const Grid<const Byte> source{from.at, from.step, from.pitch};
  if (bytes == 1) copy_plane<1>(plane, source, to);
  if (bytes == 2) copy_plane<2>(plane, source, to);
  if (bytes == 4) copy_plane<4>(plane, source, to);
  if (bytes == 8) copy_plane<8>(plane, source, to);
}

template <std::size_t count>
class StridedRows {
 public:
  WINDROW_NOINLINE static void run(const DenseRows<count>& rows, const Loops<count>& loops,
                                   const Call& call) noexcept {
    constexpr Index huge_bytes = Index{16} << 20;  // Beyond most last-level caches.
    const bool streams = loops.size >= huge_bytes / rows.element_bytes[out];
    for_each_plane(loops, call.range(), [&](Plane plane, const Index* offset) {
      Grid<Byte> grids[count];
      bool dense = true;
      bool flat = true;
      for (std::size_t i = 0; i < count; ++i) {
        const Index size = rows.element_bytes[i];
        Byte* const first = i == out ? call.output : const_cast<Byte*>(call.inputs[i]);
        const Grid<Byte> grid{first, loops.loop[0].stride[i], loops.loop[1].stride[i]};
        dense = dense && grid.step == 1;
        flat = flat && (grid.pitch == 0 || grid.is_flat(plane));
        grids[i] = {first + offset[i] * size, grid.step * size, grid.pitch * size};
      }
      // Rows of a few blocks are joined too, if that copies nothing but one repeating row.
      const bool join =
          plane.rows > 1 && (plane.length < rows.block ||
                             (flat && plane.length < 4 * rows.block && plane.rows >= 256));
      if (dense && !join)
        rows.run(call, plane, grids, streams);
      else
        run_tiles(rows, call, plane, join, grids);
    });
  }

 private:
  static constexpr std::size_t out = count - 1;
  static constexpr Index tile_bytes = 4096;

  /// Passes each tensor that needs it through a dense tile. With `join`, rows run end to end.
  static void run_tiles(const DenseRows<count>& rows, const Call& call, Plane plane, bool join,
                        const Grid<Byte>* grids) noexcept {
    Index capacity = tile_bytes;
    for (const Index size : rows.element_bytes) capacity = min_of(capacity, tile_bytes / size);
    const Index length = min_of(plane.length, capacity);
    Index height = capacity / length;
    if (height > rows.block) height -= height % rows.block;

    alignas(64) Byte tiles[count][tile_bytes];
    bool filled[count]{};  // With an operand that is the same in each part.
    for (Index column = 0; column < plane.length; column += length) {
      for (Index row = 0; row < plane.rows; row += height) {
        const Plane part{min_of(length, plane.length - column), min_of(height, plane.rows - row)};
        Grid<Byte> staged[count];
        for (std::size_t i = 0; i < count; ++i) {
          const Index size = rows.element_bytes[i];
          const Grid<Byte> own = staged[i] = grids[i].from(row, column);
          if (own.step == size && (!join || own.pitch == part.length * size)) continue;
          staged[i] = {tiles[i], size, part.length * size};
          const bool repeats = (own.pitch == 0 || plane.rows == 1) && (row > 0 || own.step == 0);
          if (i != out && !(repeats && filled[i])) copy_plane_of(size, part, own, staged[i]);
          filled[i] = true;
        }
        rows.run(call, join ? Plane{part.length * part.rows, 1} : part, staged, false);
        if (staged[out].at == tiles[out])
          copy_plane_of(rows.element_bytes[out], part, staged[out], grids[out].from(row, column));
      }
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
