/// \file
/// The element-wise engine. An operator supplies its arithmetic (see `elementwise_rows.hpp`), and
/// the engine supplies strides, broadcasting and tails. The output may be exactly an input.
#pragma once

#include <windrow/kernels/elementwise_tiles.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// With its inputs, an output of this size outgrows the last-level cache of most processors.
inline constexpr Index huge_bytes = Index{16} << 20;

/// Whether short rows are better joined end to end: always if they fill no block, and if they
/// fill a few, when joining them copies nothing but one repeating row.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE bool wants_flattening(Plane plane, Grid<Out> out, Grid<const In>... in) noexcept {
  if (plane.length < Op::block) return true;
  return plane.length < 4 * Op::block && plane.rows >= 256 && out.is_flat(plane) &&
         ((in.pitch == 0 || in.is_flat(plane)) && ...);
}

template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_plane(const Op& op, Plane plane, bool is_huge, Grid<Out> out,
                              Grid<const In>... in) noexcept {
  if constexpr (is_application_core && HasVectorForm<Op>) {
    const bool flatten = wants_flattening<Op>(plane, out, in...);
    if (!flatten && ((in.step == 1) && ...) && can_write_directly<Op>(plane, out, in...))
      run_block_rows(op, plane, is_huge, out, Grid<const In>{in.at, 1, in.pitch}...);
    else
      run_tiles(op, plane, flatten, out, in...);
  } else {
    run_any_rows(op, plane, out, in...);
  }
}

/// The plane of tensor number `which` that starts at `offset[which]`.
template <std::size_t count, typename T>
WINDROW_INLINE Grid<T> grid_of(const Loops<count>& loops, std::size_t which, T* first,
                               const Index* offset) noexcept {
  return {first + offset[which], loops.loop[0].stride[which], loops.loop[1].stride[which]};
}

// `op` comes by value: a store through a byte pointer might otherwise change it, as far as the
// compiler knows, and its constants would be loaded again for every block.

/// Writes `op(a, b)` for the row-major positions in `range`.
template <typename Op, typename A, typename B, typename Out>
void elementwise(const Loops<3>& loops, const Op op, const A* a, const B* b, Out* out,
                 Range range) noexcept {
  const bool is_huge = loops.size >= huge_bytes / Index{sizeof(Out)};
  for_each_plane(
      loops, range, [&](Plane plane, const Index* offset) __attribute__((always_inline)) {
        run_plane(op, plane, is_huge, grid_of(loops, 2, out, offset), grid_of(loops, 0, a, offset),
                  grid_of(loops, 1, b, offset));
      });
}

/// Writes `op(in)` for the row-major positions in `range`.
template <typename Op, typename In, typename Out>
void elementwise(const Loops<2>& loops, const Op op, const In* in, Out* out, Range range) noexcept {
  const bool is_huge = loops.size >= huge_bytes / Index{sizeof(Out)};
  for_each_plane(
      loops, range, [&](Plane plane, const Index* offset) __attribute__((always_inline)) {
        run_plane(op, plane, is_huge, grid_of(loops, 1, out, offset),
                  grid_of(loops, 0, in, offset));
      });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
