/// \file
/// The product of two strided matrices of floating-point numbers, on an application core. Columns
/// of the second pass through a panel on the stack, so it needs no workspace.
#pragma once

#include <windrow/kernels/movement/copy.hpp>
#include <windrow/simd/batch.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
struct MatrixProduct {
  /// A tile of sums is `tile_rows` by two vectors.
  static constexpr Index width = 2 * register_lanes<T>;
  static constexpr Index tile_rows = vector_registers >= 32 ? 8 : 6;
  static constexpr Index panel_depth = first_level_cache / 2 / (width * sizeof(T));
  static constexpr Index unit_rows = 24 * tile_rows;

  Grid<const T> a;
  Grid<const T> b;
  Grid<T> out;
  Index rows;
  Index columns;
  Index depth;  ///< At least 1.

  /// A unit of work is `unit_rows` by `width` results.
  [[nodiscard]] constexpr Index units() const noexcept {
    return ceil_div(rows, unit_rows) * ceil_div(columns, width);
  }

  void run(Range share) const noexcept {
    alignas(cache_line) T panel[panel_depth * width];
    const Index across = ceil_div(columns, width);
    for (Index unit = share.begin; unit < share.end; ++unit) {
      const Index column = unit % across * width;
      const Index top = unit / across * unit_rows;
      const Index length = min_of(width, columns - column);
      for (Index k = 0; k < depth; k += panel_depth) {
        const Index terms = min_of(panel_depth, depth - k);
        if (length < width)
          __builtin_memset(panel, 0, static_cast<std::size_t>(terms) * width * sizeof(T));
        copy_grid({length, terms}, b.from(k, column), {panel, 1, width});
        for (Index row = top; row < min_of(top + unit_rows, rows); row += tile_rows)
          run_tile({length, min_of(tile_rows, rows - row)}, terms, a.from(row, k), panel,
                   out.from(row, column), k > 0);
      }
    }
  }

 private:
  using Row = Batch<T, width>;

  struct MultiplyAdd {
    template <Index n>
    WINDROW_INLINE static auto of(auto x, auto y, auto sum) noexcept {
      return x * y + sum;  // One expression, so that every compiler may fuse it.
    }
  };

  static void copy_grid(Plane plane, Grid<const T> from, Grid<T> to) noexcept {
    const Loops<2> loops{
        plane.length * plane.rows,
        2,
        {{plane.length, {from.step, to.step}}, {plane.rows, {from.pitch, to.pitch}}}};
    copy_elements<sizeof(T)>(loops, reinterpret_cast<const Byte*>(from.at),
                             reinterpret_cast<Byte*>(to.at), {0, loops.size});
  }

  static void run_tile(Plane part, Index terms, Grid<const T> left, const T* panel, Grid<T> to,
                       bool continues) noexcept {
    T spare[tile_rows * width];
    const bool is_direct = part.length == width && part.rows == tile_rows && to.step == 1;
    const Grid<T> target = is_direct ? to : Grid<T>{spare, 1, width};
    if (continues && !is_direct) {
      __builtin_memset(spare, 0, sizeof spare);
      copy_grid(part, {to.at, to.step, to.pitch}, target);
    }
    [&]<Index... r>(std::integer_sequence<Index, r...>) WINDROW_INLINE_LAMBDA {
      // Rows past the last repeat it.
      const T* const factors[]{left.from(min_of(r, part.rows - 1), 0).at...};
      Row sums[]{(continues ? Row::load(target.from(r, 0).at) : Row::all(0))...};
      for (Index k = 0; k < terms; ++k) {
        const Row right = Row::load(panel + k * width);
        ((sums[r] =
              by_register<Row, MultiplyAdd>(Row::all(factors[r][k * left.step]), right, sums[r])),
         ...);
      }
      (sums[r].store(target.from(r, 0).at), ...);
    }
    (std::make_integer_sequence<Index, tile_rows>{});
    if (!is_direct) copy_grid(part, {spare, 1, width}, to);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
