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

/// For light work a pass through a tile would double the time. So where a vector is a block, one
/// broadcast or reversed input is read as it lies.
template <Index step, typename Op, typename... In>
concept ReadsStep = sizeof...(In) == 2 && IsLight<Op> &&
                    (... && FillsVector<Op, In>)&&(step == 0 ||
                                                   (... && (pick_size<sizeof(In)> == widest_move)));

/// Whether `run_plane` takes the rows of `loops` as they lie, and they are too long to be worth
/// joining.
template <typename Op, typename... In>
constexpr bool has_direct_rows(const Loops<sizeof...(In) + 1>& loops) noexcept {
  const auto& [length, steps] = loops.loop[0];
  Index odd_steps = 0;
  Index odd_step = 1;
  bool repeats = false;
  for (std::size_t i = 0; i <= sizeof...(In); ++i) {
    odd_steps += steps[i] == 1 ? 0 : 1;
    odd_step = steps[i] == 1 ? odd_step : steps[i];
    repeats = repeats || loops.loop[1].stride[i] == 0;
  }
  if (repeats && loops.loop[1].extent >= 256 && length < 4 * Op::block) return false;
  if (odd_steps == 0) return length >= Op::block || (HasHalfBlock<Op> && length == Op::block / 2);
  return odd_steps == 1 && steps[sizeof...(In)] == 1 && length >= Op::block &&
         ((odd_step == 0 && ReadsStep<0, Op, In...>) ||
          (odd_step == -1 && ReadsStep<-1, Op, In...>));
}

/// A plane of such rows.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_plane(const Op& op, Plane plane, bool streams, Grid<Out> out,
                              Grid<const In>... in) noexcept {
  if constexpr (ReadsStep<0, Op, In...>)
    if (try_rows_with_step<0>(op, plane, out, in...)) return;
  if constexpr (ReadsStep<-1, Op, In...>)
    if (try_rows_with_step<-1>(op, plane, out, in...)) return;
  run_dense_rows(op, plane, streams, out, in...);
}

/// The plane of tensor number `which` that starts at `offset[which]`.
template <std::size_t count, typename T>
WINDROW_INLINE Grid<T> grid_of(const Loops<count>& loops, std::size_t which, T* first,
                               const Index* offset) noexcept {
  return {first + offset[which], loops.loop[0].stride[which], loops.loop[1].stride[which]};
}

/// Writes `op(in...)` for the row-major positions in `range`, on an application core. It compiles
/// just one loop for `op`, and shares the rest with every other operator.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void elementwise_shared(const Loops<sizeof...(In) + 1>& loops, const Op op,
                                       Range range, Out* out, const In*... in) noexcept {
  const Strand strands[]{strand_of(in)..., strand_of(out)};
  run_tiles(loops, {run_rows_of<Op, Out, In...>, &op, Op::block, IsLight<Op>}, strands, range);
}

template <typename Op, typename Out, typename... In, std::size_t... i>
WINDROW_INLINE void run_loops(const Loops<sizeof...(In) + 1>& loops,
                              std::index_sequence<i...> /*inputs*/, const Op& op, Range range,
                              Out* out, const In*... in) noexcept {
  constexpr bool has_tiles = is_application_core && HasVectorForm<Op>;
  if constexpr (has_tiles)
    if (!IsLight<Op> || !has_direct_rows<Op, In...>(loops))
      return elementwise_shared(loops, op, range, out, in...);
  if constexpr (!has_tiles || IsLight<Op>) {
    for_each_plane(loops, range, [&](Plane plane, const Index* offset) WINDROW_INLINE_LAMBDA {
      const Grid<Out> target = grid_of(loops, sizeof...(In), out, offset);
      if constexpr (has_tiles) {
        if (plane.length >= min_of(Op::block, loops.loop[0].extent)) [[likely]]
          return run_plane(op, plane, is_huge<Out>(loops.size), target,
                           grid_of(loops, i, in, offset)...);
        plane = {plane.length % Op::block, 1};  // The ragged end of a range: not worth vectorising.
      }
      run_any_rows(op, plane, target, grid_of(loops, i, in, offset)...);
    });
  }
}

// Below, `op` comes by value. As far as the compiler knows, a store might otherwise change it, and
// its constants would be loaded again for every block.

/// Writes `op(a, b)` for the row-major positions in `range`. Inlined with constant loops, it leaves
/// only the row loop that they need.
template <typename Op, typename A, typename B, typename Out>
inline void elementwise(const Loops<3>& loops, const Op op, const A* a, const B* b, Out* out,
                        Range range) noexcept {
  run_loops(loops, std::index_sequence<0, 1>{}, op, range, out, a, b);
}

/// Writes `op(in)` for the row-major positions in `range`.
template <typename Op, typename In, typename Out>
inline void elementwise(const Loops<2>& loops, const Op op, const In* in, Out* out,
                        Range range) noexcept {
  run_loops(loops, std::index_sequence<0>{}, op, range, out, in);
}

/// Writes `op(a, b)` for one dense row.
template <typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void elementwise_row(const Op op, const A* a, const B* b, Out* out,
                                    Index length) noexcept {
  const Grid<const A> left{a, 1, 0};
  const Grid<const B> right{b, 1, 0};
  if constexpr (is_application_core && HasVectorForm<Op>) {
    if (length >= Op::block) [[likely]]
      return run_dense_rows(op, {length, 1}, is_huge<Out>(length), Grid<Out>{out, 1, 0}, left,
                            right);
    length %= Op::block;  // Tells the compiler that the rest is not worth vectorising.
  }
  run_any_rows(op, {length, 1}, Grid<Out>{out, 1, 0}, left, right);
}

/// Whether `loops` are just one plane, which needs no tiles.
template <typename Op, typename A, typename B>
constexpr bool is_direct_plane(const Loops<3>& loops) noexcept {
  if constexpr (is_application_core && HasVectorForm<Op>)
    return loops.depth <= 2 && has_direct_rows<Op, A, B>(loops);
  const auto& steps = loops.loop[0].stride;
  return loops.depth <= 2 && steps[0] == 1 && steps[1] == 1 && steps[2] == 1;
}

/// `elementwise` for all of such loops.
template <typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void elementwise_plane(const Loops<3>& loops, const Op op, const A* a, const B* b,
                                      Out* out) noexcept {
  constexpr Index origin[3]{};
  const Plane plane{loops.loop[0].extent, max_of<Index>(loops.loop[1].extent, 1)};
  if constexpr (is_application_core && HasVectorForm<Op>) {
    run_plane(op, plane, is_huge<Out>(loops.size), grid_of(loops, 2, out, origin),
              grid_of(loops, 0, a, origin), grid_of(loops, 1, b, origin));
  } else {
    const auto& pitch = loops.loop[1].stride;
    run_any_rows(op, plane, Grid<Out>{out, 1, pitch[2]}, Grid<const A>{a, 1, pitch[0]},
                 Grid<const B>{b, 1, pitch[1]});
  }
}

/// `elementwise` for all of `loops`. Where it can, it spares the compiler the general engine.
template <Loops<3> loops, typename Op, typename A, typename B, typename Out>
WINDROW_INLINE void constant_elementwise(const Op& op, const A* a, const B* b, Out* out) noexcept {
  constexpr auto& steps = loops.loop[0].stride;
  if constexpr (loops.depth == 1 && steps[0] == 1 && steps[1] == 1 && steps[2] == 1)
    elementwise_row(op, a, b, out, loops.size);
  else if constexpr (is_direct_plane<Op, A, B>(loops))
    elementwise_plane(loops, op, a, b, out);
  else
    run_loops(loops, std::index_sequence<0, 1>{}, op, {0, loops.size}, out, a, b);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
