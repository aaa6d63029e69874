/// \file
/// Brings awkward planes to an element-wise operator's one vector loop. Short rows, repeating
/// operands and odd steps pass through small dense tiles on the stack, by way of the copy kernel,
/// so a new operator costs no new loops.
#pragma once

#include <windrow/kernels/elementwise/rows.hpp>
#include <windrow/kernels/movement/copy.hpp>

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
WINDROW_NOINLINE void copy_grid(Plane plane, Grid<const T> from, Grid<T> to) noexcept {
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

  /// The part at `row` and `column` with dense rows, which with `join` follow one another.
  WINDROW_INLINE Grid<const T> view(Plane part, Index row, Index column, bool join) noexcept {
    const Grid<const T> source = grid_.from(row, column);
    if (join ? source.is_flat(part) : source.step == 1) return source;
    // An operand whose rows are all the same is copied once.
    if (source.at != held_ || part.length != held_length_)
      copy_grid<T>(part, source, {tile_, 1, part.length});
    held_ = source.pitch == 0 ? source.at : nullptr;
    held_length_ = part.length;
    return {tile_, 1, part.length};
  }

 private:
  alignas(64) T tile_[tile_bytes / sizeof(T)];
  Grid<const T> grid_;
  const T* held_ = nullptr;
  Index held_length_ = 0;
};

/// Runs one part whose inputs are ready, through a tile if its output is not.
template <typename Op, typename Out, typename... In>
WINDROW_INLINE void run_part(const Op& op, Plane part, bool join, Grid<Out> out,
                             Grid<const In>... in) noexcept {
  const Plane work = join ? Plane{part.length * part.rows, 1} : part;
  const bool is_direct = join ? out.is_flat(part) : out.step == 1;
  alignas(64) Out tile[tile_bytes / sizeof(Out)];
  const Grid<Out> target = is_direct ? out : Grid<Out>{tile, 1, part.length};
  if (work.length >= Op::block) {
    run_dense_rows(op, work, false, target, in...);
  } else {
    // The bound is for the compiler, which would otherwise vectorise this too.
    for (Index i = 0; i < work.length % Op::block; ++i) target.at[i] = op(in.at[i]...);
  }
  if (!is_direct) copy_grid<Out>(part, {tile, 1, part.length}, out);
}

/// Any plane, for an operator with a vector form. With `join`, rows are run end to end as one.
template <typename Op, typename Out, typename... In>
WINDROW_NOINLINE void run_tiles(const Op op, Plane plane, bool join, Grid<Out> out,
                                Grid<const In>... in) noexcept {
  constexpr Index capacity = tile_bytes / largest_size<Out, In...>();
  const Index length = min_of(plane.length, capacity);
  Index rows = capacity / length;
  // Filling a tile with a repeating row should be a small part of the work.
  if ((false || ... || (in.pitch == 0)))
    rows = min_of(rows, max_of(plane.rows / 32, 4 * Op::block));
  if (rows > Op::block) rows -= rows % Op::block;

  [&](StagedInput<In>&&... staged) {
    for (Index column = 0; column < plane.length; column += length) {
      for (Index row = 0; row < plane.rows; row += rows) {
        const Plane part{min_of(length, plane.length - column), min_of(rows, plane.rows - row)};
        const bool joins = join || part.length < Op::block;
        run_part(op, part, joins, out.from(row, column), staged.view(part, row, column, joins)...);
      }
    }
  }(StagedInput<In>{in}...);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
