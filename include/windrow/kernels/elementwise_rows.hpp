/// \file
/// What an element-wise operator supplies, and the loops that run it along the rows of a plane.
///
/// An `Op` is a small value with a scalar `operator()`. It may add a vector form, which must give
/// the same bits:
///
///     static constexpr Index block = lanes<float>;  // Elements a call; 0 withdraws the form.
///     static constexpr Index unroll = 4;            // Only if a block is a few instructions.
///     void run_block(const float* a, const float* b, float* out) const;  // `out` may be an input.
#pragma once

#include <windrow/kernels/planes.hpp>
#include <windrow/simd/moves.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename Op>
concept HasVectorForm = (Op::block > 0);

template <typename Op>
inline constexpr Index unroll_of = 1;

template <typename Op>
requires(Op::unroll > 1) inline constexpr Index unroll_of<Op> = Op::unroll;

/// Elements in one turn of the main loop.
template <typename Op>
inline constexpr Index turn_of = unroll_of<Op>* Op::block;

template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_turn(const Op& op, Out* out, const In*... in) noexcept {
#pragma GCC unroll 8
  for (Index i = 0; i < turn_of<Op>; i += Op::block) op.run_block(in + i..., out + i);
}

/// Any plane, in little code: blocks along dense rows, and all else an element at a time.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_any_rows(const Op& op, Plane plane, Grid<Out> out,
                                 Grid<const In>... in) noexcept {
  Index blocked = 0;
  if constexpr (HasVectorForm<Op> && !is_application_core) {
    if (turn_of < Op >> 1 && ((out.step == 1) && ... && (in.step == 1)))
      blocked = plane.length - plane.length % turn_of<Op>;
  }
  for (Index row = 0; row < plane.rows; ++row) {
    if constexpr (HasVectorForm<Op> && !is_application_core) {
      for (Index i = 0; i < blocked; i += turn_of<Op>)
        run_turn(op, out.from(row, 0).at + i, in.from(row, 0).at + i...);
    }
    for (Index i = blocked; i < plane.length; ++i)
      *out.from(row, i).at = op(*in.from(row, i).at...);
  }
}

template <typename Out, typename... In>
WINDROW_INLINE bool is_out_of_place(Grid<Out> out, Grid<const In>... in) noexcept {
  return ((static_cast<const void*>(in.at) != out.at) && ...);
}

/// Whether `out` suits `run_block_rows`. A ragged row ends with a block that overlaps the one
/// before it, which in place would be applied twice.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE bool can_write_directly(Plane plane, Grid<Out> out, Grid<const In>... in) noexcept {
  return out.step == 1 && (plane.length % Op::block == 0 || is_out_of_place(out, in...));
}

/// The one vector loop, for rows of at least a block. An input has step 1, or it has step 0 and
/// holds its value for a whole turn. `streams` asks for stores that pass the cache by.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_block_rows(const Op& op, Plane plane, bool streams, Grid<Out> out,
                                   Grid<const In>... in) noexcept {
  constexpr Index turn = turn_of<Op>;
  const Index last = plane.length - Op::block;
  // A store that straddles two cache lines costs two, which a long and light row would feel.
  const bool aligns = plane.length >= 8 * turn && is_out_of_place(out, in...);
  for (Index row = 0; row < plane.rows; ++row) {
    Out* const to = out.from(row, 0).at;
    Index i = 0;
    if constexpr (unroll_of < Op >> 1) {
      if (aligns) {
        op.run_block(in.from(row, 0).at..., to);
        i = distance_to_alignment(to) % Op::block;
        if constexpr (has_streaming_stores && Op::block == lanes<Out>) {
          for (; streams && i <= last; i += Op::block) {
            Out results[Op::block];
            op.run_block(in.from(row, i).at..., results);
            stream_vector(results, to + i);
          }
        }
      }
      for (; i <= plane.length - turn; i += turn) run_turn(op, to + i, in.from(row, i).at...);
    }
    for (; i < plane.length; i += Op::block)
      op.run_block(in.from(row, min_of(i, last)).at..., to + min_of(i, last));
  }
  if constexpr (has_streaming_stores)
    if (streams) finish_streaming();
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
