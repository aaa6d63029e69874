/// \file
/// The element-wise engine. An operator supplies its arithmetic (see `rows.hpp`), and
/// the engine supplies strides, broadcasting and tails. The output may be exactly an input.
#pragma once

#include <windrow/kernels/elementwise/tiles.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// With its inputs, an output of this size outgrows the last-level cache of most processors.
template <typename Out>
constexpr bool is_huge(Index elements) noexcept {
  return elements >= (Index{16} << 20) / Index{sizeof(Out)};
}

/// Whether short rows are better joined end to end: always if they fill no block, and if they
/// fill a few, when joining them copies nothing but one repeating row.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE bool wants_joining(Plane plane, Grid<Out> out, Grid<const In>... in) noexcept {
  if (plane.length < Op::block) return true;
  return plane.length < 4 * Op::block && plane.rows >= 256 && out.is_flat(plane) &&
         ((in.pitch == 0 || in.is_flat(plane)) && ...);
}

/// For light work a pass through a tile would double the time. So where a vector is a block, one
/// broadcast or reversed input is read as it lies.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE bool try_light_rows(const Op& op, Plane plane, Grid<Out> out,
                                   Grid<const In>... in) noexcept {
  if constexpr (sizeof...(In) == 2 && IsLight<Op> && (... && (lanes<In> == Op::block))) {
    if (try_rows_with_step<0>(op, plane, out, in...)) return true;
    if constexpr (pick_width == widest_move) return try_rows_with_step<-1>(op, plane, out, in...);
  }
  return false;
}

/// Sixteen channels of bytes fill half a wide vector. Such rows are read two at a time.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE bool try_half_rows(const Op& op, Plane plane, Grid<Out> out,
                                  Grid<const In>... in) noexcept {
  if constexpr (has_wide_vectors && !IsLight<Op> &&
                (... && (sizeof(In) == 1 && lanes<In> == Op::block))) {
    if (plane.length == Op::block / 2 && plane.rows > 1 && out.is_flat(plane) &&
        (true && ... && (in.step == 1))) {
      run_half_rows(op, plane.length * plane.rows, out.at, in...);
      return true;
    }
  }
  return false;
}

template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_plane(const Op& op, Plane plane, bool streams, Grid<Out> out,
                              Grid<const In>... in) noexcept {
  if constexpr (is_application_core && HasVectorForm<Op>) {
    const bool join = wants_joining<Op>(plane, out, in...);
    if (!join && out.step == 1) {
      if ((true && ... && (in.step == 1))) return run_dense_rows(op, plane, streams, out, in...);
      if (try_light_rows(op, plane, out, in...)) return;
    }
    if (!try_half_rows(op, plane, out, in...)) run_tiles(op, plane, join, out, in...);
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

template <typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void run_loops(const Loops<3>& loops, const Op& op, const A* a, const B* b, Out* out,
                              Range range) noexcept {
  for_each_plane(loops, range, [&](Plane plane, const Index* offset) WINDROW_INLINE_LAMBDA {
    run_plane(op, plane, is_huge<Out>(loops.size), grid_of(loops, 2, out, offset),
              grid_of(loops, 0, a, offset), grid_of(loops, 1, b, offset));
  });
}

// Below, `op` comes by value. As far as the compiler knows, a store might otherwise change it, and
// its constants would be loaded again for every block.

/// Writes `op(a, b)` for the row-major positions in `range`. Inlined with constant loops, it leaves
/// only the row loop that they need.
template <typename Op, typename A, typename B, typename Out>
inline void elementwise(const Loops<3>& loops, const Op op, const A* a, const B* b, Out* out,
                        Range range) noexcept {
  run_loops(loops, op, a, b, out, range);
}

/// Writes `op(in)` for the row-major positions in `range`.
template <typename Op, typename In, typename Out>
inline void elementwise(const Loops<2>& loops, const Op op, const In* in, Out* out,
                        Range range) noexcept {
  for_each_plane(loops, range, [&](Plane plane, const Index* offset) WINDROW_INLINE_LAMBDA {
    run_plane(op, plane, is_huge<Out>(loops.size), grid_of(loops, 1, out, offset),
              grid_of(loops, 0, in, offset));
  });
}

/// Writes `op(a, b)` for a plane whose rows are dense in all three tensors.
template <typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void elementwise_dense(const Op op, Plane plane, Grid<const A> a, Grid<const B> b,
                                      Grid<Out> out) noexcept {
  if constexpr (is_application_core && HasVectorForm<Op>) {
    if (plane.length >= Op::block) [[likely]]
      return run_dense_rows(op, plane, is_huge<Out>(plane.length * plane.rows), out, a, b);
    plane.length %= Op::block;  // Tells the compiler that the rest is not worth vectorising.
  }
  run_any_rows(op, plane, out, a, b);
}

/// The same for one row.
template <typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void elementwise_row(const Op& op, const A* a, const B* b, Out* out,
                                    Index length) noexcept {
  elementwise_dense<Op, A, B, Out>(op, {length, 1}, {a, 1, 0}, {b, 1, 0}, {out, 1, 0});
}

/// Whether `loops` are one dense row, or one plane of dense rows that are too long to be joined.
template <typename Op>
constexpr bool is_dense_plane(const Loops<3>& loops) noexcept {
  const auto& row = loops.loop[0];
  return row.stride[0] == 1 && row.stride[1] == 1 && row.stride[2] == 1 &&
         (loops.depth == 1 || (loops.depth == 2 && row.extent >= 4 * Op::block));
}

/// `elementwise` for all of such loops.
template <typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void elementwise_plane(const Loops<3>& loops, const Op& op, const A* a, const B* b,
                                      Out* out) noexcept {
  const auto& rows = loops.loop[1];
  elementwise_dense<Op, A, B, Out>(op, {loops.loop[0].extent, max_of<Index>(rows.extent, 1)},
                                   {a, 1, rows.stride[0]}, {b, 1, rows.stride[1]},
                                   {out, 1, rows.stride[2]});
}

/// `elementwise` for all of `loops`. Where it can, it spares the compiler the general engine.
template <Loops<3> loops, typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void constant_elementwise(const Op& op, const A* a, const B* b, Out* out) noexcept {
  if constexpr (is_dense_plane<Op>(loops))
    elementwise_plane(loops, op, a, b, out);
  else
    run_loops(loops, op, a, b, out, {0, loops.size});
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
