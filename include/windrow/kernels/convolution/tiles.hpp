/// \file
/// The matrix product of an application core. A tile of positions by filters stays in registers,
/// while each group of input elements meets a few vectors of packed weights.
#pragma once

#include <windrow/kernels/convolution/packed_weights.hpp>
#include <windrow/kernels/convolution/tile_ends.hpp>
#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Where patches lie, and where their runs do. Distances are in staged elements.
struct PatchWalk {
  Index columns;      ///< Positions in a line.
  Index next_column;  ///< From one patch to the next.
  Index next_line;    ///< Added to that at the end of a line.
  Index steps;        ///< In a patch.
  Index length;       ///< Of a run, in whole groups.
  Index runs_per_row;
  Index across;  ///< From the end of a run to the start of the next in its filter row,
  Index down;    ///< or in the next row.
  Index output_pitch;

  /// For the rows of a matrix.
  static constexpr PatchWalk rows(Index steps, Index length, Index pitch,
                                  Index output_pitch) noexcept {
    return {highest<Index>, pitch, 0, steps, length, 1, 0, 0, output_pitch};
  }
};

template <typename T, typename Steps>
class RegisterTiles {
  using Staged = typename Steps::Staged;
  using Panel = Panels<Steps>;

 public:
  /// The positions that are left of a panel's, from the start of a line at first.
  struct Sweep {
    const Staged* patch;
    const T* weights;
    T* output;
    Index count;
    Index columns_done = 0;
  };

  /// A narrow tile has more rows: as many as can have a general register each.
  static constexpr Index rows_for(Index vectors) noexcept {
    return Panel::sums >= 8 && (vectors <= Panel::most_vectors / 2 || vectors == 1) ? 8 : 6;
  }

  template <Index vectors = Panel::most_vectors>
  WINDROW_INLINE static void multiply(const PatchWalk& walk, const TileEnds<T>& ends,
                                      Sweep&& sweep) noexcept {
    if constexpr (vectors > 1)
      if (ends.width <= (vectors - 1) * Panel::lanes)
        return multiply<vectors - 1>(walk, ends, std::move(sweep));
    cover<rows_for(vectors), vectors>(walk, ends, sweep);
  }

 private:
  /// Takes tiles of `rows`, and then ever smaller ones. Wide ones need fewer sizes, since two rows
  /// of them have enough sums not to wait for any.
  template <Index rows, Index vectors>
  WINDROW_INLINE static void cover(const PatchWalk& walk, const TileEnds<T>& ends,
                                   Sweep& sweep) noexcept {
    if (sweep.count >= rows) run<rows, vectors>(walk, ends, sweep);
    constexpr Index next = vectors >= 3 && rows > 2 ? 2 : (rows + 1) / 2;
    if constexpr (rows > 1) cover<next, vectors>(walk, ends, sweep);
  }

  template <Index rows, Index vectors>
  [[gnu::flatten]] WINDROW_NOINLINE static void run(const PatchWalk& walk, const TileEnds<T>& ends,
                                                    Sweep& sweep) noexcept {
    do {
      const Staged* patches[std::size_t{rows}];
      find_patches<rows>(walk, sweep, patches);
      typename Steps::Sum sums[std::size_t{rows * vectors}];
      WINDROW_UNROLLED
      for (Index i = 0; i < rows * vectors; ++i)
        sums[i] = i < vectors ? Steps::from_lanes(ends.start(i)) : sums[i % vectors];

      const T* weights = sweep.weights;
      const T* const last = weights + walk.steps * vectors * Steps::depth;
      Index k = 0;
      Index runs_left = walk.runs_per_row;
      do {
        const Index end = k + walk.length;
        do {
          add_products<rows, vectors>(sums, patches, k, weights);
          weights += vectors * Steps::depth;
        } while ((k += Steps::group) != end);
        k += --runs_left != 0 ? walk.across : (runs_left = walk.runs_per_row, walk.down);
      } while (weights != last);

      constexpr Index count = Panel::is_half ? ceil_div<Index>(rows, 2) : rows * vectors;
      Vector<SumLane<T>> totals[std::size_t{count}];
      WINDROW_UNROLLED
      for (Index i = 0; i < count; ++i) {
        if constexpr (Panel::is_half)
          totals[i] = Steps::to_lanes(sums[2 * i], sums[(2 * i + 1) % rows]);
        else
          totals[i] = Steps::to_lanes(sums[i]);
      }
      const TileEnds<T> own = ends;  // A copy, which a store cannot be suspected of changing.
      own.template finish<rows, vectors, Panel::lanes>(totals, sweep.output, walk.output_pitch);
      step_over(sweep.output, rows * walk.output_pitch);
    } while ((sweep.count -= rows) >= rows);
  }

  template <Index rows>
  WINDROW_INLINE static void find_patches(const PatchWalk& walk, Sweep& sweep,
                                          const Staged** patches) noexcept {
    const Staged* patch = sweep.patch;
    Index done = sweep.columns_done;
    if (walk.columns - done >= rows) {
      WINDROW_UNROLLED
      for (Index row = 0; row < rows; ++row)
        patches[row] = patch, step_over(patch, walk.next_column);
      if ((done += rows) == walk.columns) done = 0, step_over(patch, walk.next_line);
    } else {
      WINDROW_UNROLLED
      for (Index row = 0; row < rows; ++row) {
        patches[row] = patch;
        step_over(patch, walk.next_column + (++done == walk.columns ? walk.next_line : 0));
        if (done == walk.columns) done = 0;
      }
    }
    sweep.patch = patch;
    sweep.columns_done = done;
  }

  template <Index rows, Index vectors>
  WINDROW_INLINE static void add_products(typename Steps::Sum* sums, const Staged* const* patches,
                                          Index k, const T* weights) noexcept {
    typename Steps::Operand filters[std::size_t{vectors}];
    WINDROW_UNROLLED
    for (Index v = 0; v < vectors; ++v) filters[v] = Steps::load(weights + v * Steps::depth);
    WINDROW_UNROLLED
    for (Index row = 0; row < rows; ++row) {
      const auto input = Steps::repeat(patches[row] + k);
      WINDROW_UNROLLED
      for (Index v = 0; v < vectors; ++v)
        sums[row * vectors + v] = Steps::accumulate(sums[row * vectors + v], input, filters[v]);
    }
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
