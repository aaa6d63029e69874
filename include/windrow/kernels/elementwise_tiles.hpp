/// \file
/// Brings awkward planes to an element-wise operator's one vector loop. Short rows, repeating
/// operands and odd steps pass through small dense tiles on the stack, by way of the copy kernel,
/// so a new operator costs no new loops.
#pragma once

#include <windrow/kernels/copy.hpp>
#include <windrow/kernels/elementwise_rows.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Three tiles fit the smallest first-level cache with room to spare.
inline constexpr Index tile_bytes = 4096;

template <typename... T>
consteval Index largest_size() noexcept {
  Index largest = 1;
  ((largest = max_of<Index>(largest, sizeof(T))), ...);
  return largest;
}

template <typename T>
WINDROW_INLINE void copy_grid(Plane plane, Grid<const T> from, Grid<T> to) noexcept {
  constexpr Index bytes = sizeof(T);
  copy_plane<bytes>(plane,
                    {reinterpret_cast<const Byte*>(from.at), from.step * bytes, from.pitch * bytes},
                    {reinterpret_cast<Byte*>(to.at), to.step * bytes, to.pitch * bytes});
}

/// One input, and the tile that holds a dense copy of part of it.
template <typename T>
class StagedInput {
 public:
  explicit StagedInput(Grid<const T> grid) noexcept : grid_{grid} {}  // NOLINT(*-member-init)

  /// The part at `row` and `column`: as one dense run if `flatten`, or else as rows that suit
  /// `run_block_rows` with turns of `turn` elements.
  WINDROW_NOINLINE Grid<const T> view(Plane part, Index row, Index column, bool flatten,
                                      Index turn) noexcept {
    const Grid<const T> source = grid_.from(row, column);
    if (flatten ? source.is_flat(part) : source.step == 1) return source;
    const bool repeats = source.step == 0 && !flatten;
    if (repeats) part.length = min_of(part.length, turn);
    // An operand whose rows are all the same is copied once.
    if (source.at != held_ || part.length != held_length_)
      copy_grid<T>(part, source, {tile_, 1, part.length});
    held_ = source.pitch == 0 ? source.at : nullptr;
    held_length_ = part.length;
    return {tile_, repeats ? 0 : 1, part.length};
  }

 private:
  alignas(64) T tile_[tile_bytes / sizeof(T)];
  Grid<const T> grid_;
  const T* held_ = nullptr;
  Index held_length_ = 0;
};

/// Runs one part whose inputs are ready, through a tile if its output is not.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_part(const Op& op, Plane part, bool flatten, Grid<Out> out,
                             Grid<const In>... in) noexcept {
  const Plane work = flatten ? Plane{part.length * part.rows, 1} : part;
  const bool is_direct =
      (!flatten || out.is_flat(part)) && can_write_directly<Op>(work, out, in...);
  alignas(64) Out tile[tile_bytes / sizeof(Out)];
  const Grid<Out> target = is_direct ? out : Grid<Out>{tile, 1, part.length};
  if (work.length >= Op::block)
    run_block_rows(op, work, false, target, in...);
  else
    for (Index i = 0; i < work.length; ++i) target.at[i] = op(in.at[i]...);
  if (!is_direct) copy_grid<Out>(part, {tile, 1, part.length}, out);
}

/// Any plane, for an operator with a vector form. With `flatten`, rows are joined end to end.
template <typename Op, typename Out, typename... In>
WINDROW_NOINLINE void run_tiles(const Op op, Plane plane, bool flatten, Grid<Out> out,
                                Grid<const In>... in) noexcept {
  constexpr Index capacity = tile_bytes / largest_size<Out, In...>();
  // A broadcast value fills only one turn, so such rows need not be cut.
  const bool only_repeats = !flatten && can_write_directly<Op>(plane, out, in...) &&
                            ((in.step == 0 || in.step == 1) && ...);
  const Index length = only_repeats ? plane.length : min_of(plane.length, capacity);
  Index rows = capacity / (only_repeats ? turn_of<Op> : length);
  if (rows > Op::block) rows -= rows % Op::block;

  [&](StagedInput<In>&&... staged) {
    for (Index column = 0; column < plane.length; column += length) {
      for (Index row = 0; row < plane.rows; row += rows) {
        const Plane part{min_of(length, plane.length - column), min_of(rows, plane.rows - row)};
        const bool join = flatten || part.length < Op::block;
        run_part(op, part, join, out.from(row, column),
                 staged.view(part, row, column, join, turn_of<Op>)...);
      }
    }
  }(StagedInput<In>{in}...);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
