/// \file
/// Weights in the order in which register tiles read them.
#pragma once

#include <windrow/kernels/convolution/method.hpp>
#include <windrow/simd/tile_dot.hpp>
#include <windrow/simd/transposes.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Cuts filters into panels of a few vectors, all of one width but for the last.
template <typename Steps>
struct Panels {
  static constexpr Index lanes = Steps::depth / Steps::group;  ///< Filters in a vector.
  static constexpr bool is_half = lanes < detail::lanes<float>;
  /// Three quarters of the registers hold a tile's sums.
  static constexpr Index sums =
      vector_registers * 3 / 4 / max_of<Index>(sizeof(typename Steps::Sum) / register_bytes, 1);
  static constexpr Index most_vectors = is_half ? 1 : sums / 6;

  Index filters;
  Index vectors;  ///< In a whole panel.

  /// As even as can be: nine vectors go in threes.
  static constexpr Panels of(Index filters) noexcept {
    const Index all = max_of<Index>(ceil_div(filters, lanes), 1);
    return {filters, ceil_div(all, ceil_div(all, most_vectors))};
  }

  [[nodiscard]] constexpr Index width() const noexcept { return vectors * lanes; }
  [[nodiscard]] constexpr Index count() const noexcept { return ceil_div(filters, width()); }
  [[nodiscard]] constexpr Index all_vectors() const noexcept { return ceil_div(filters, lanes); }

  /// Where an operand lies among those of filters with `steps` steps. They go by panel, then by
  /// step, then by vector.
  struct Place {
    Index step;
    Index vector;
    Index vectors;  ///< In its panel.
    Index filter;   ///< The first of its panel.
  };

  [[nodiscard]] constexpr Place place(Index operand, Index steps) const noexcept {
    const Index first = operand / (steps * vectors) * vectors;
    const Index own = min_of(vectors, all_vectors() - first);
    const Index within = operand - first * steps;
    return {within / own, within % own, own, first * lanes};
  }
};

/// The recipe, from `[filters, depth]` weights. A patch is a few runs, and a run a few steps. A
/// step of one vector of filters is a `Steps::Operand`, with a group of elements from each. Gaps
/// are zero.
template <typename T, typename Steps>
struct PackedWeights {
  static constexpr FilterSources::Use reads{.weights = true};
  static constexpr Index group = Steps::group;
  static constexpr Index operand_bytes = Steps::depth * Index{sizeof(T)};

  Panels<Steps> panels;
  Index runs;    ///< In a patch: one for each filter row, or for each tap if they are dilated.
  Index length;  ///< Elements in a run.

  static constexpr PackedWeights of(const Convolution& problem) noexcept {
    const WindowAxis& x = problem.window.x;
    const Index together = x.dilation == 1 ? x.taps : 1;
    return {Panels<Steps>::of(problem.filters), problem.window.taps() / together,
            together * problem.channels};
  }

  [[nodiscard]] constexpr Index steps_per_run() const noexcept { return ceil_div(length, group); }
  [[nodiscard]] constexpr Index steps() const noexcept { return runs * steps_per_run(); }
  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {panels.all_vectors() * steps(), operand_bytes};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range operands) const noexcept {
    const Index pitch = runs * length * element_bytes;
    for (Index next = operands.begin; next < operands.end;) {
      // As many whole steps as are left of a run, or else a single operand.
      const auto [step, vector, vectors, filter] = panels.place(next, steps());
      const Index k = step % steps_per_run() * group;
      const Index whole = vector == 0 ? (operands.end - next) / vectors : 0;
      const Index count = clamp<Index>(whole, 1, ceil_div(length - k, group));
      const Index taken = whole > 0 ? vectors : 1;
      for (Index v = 0; v < taken; ++v) {
        const Index first = filter + (vector + v) * lanes;
        pack_steps(
            sources.weights + first * pitch + (step / steps_per_run() * length + k) * element_bytes,
            pitch, min_of(panels.filters - first, lanes), min_of(length - k, count * group),
            out + v * operand_bytes, vectors * operand_bytes);
      }
      next += count * taken;
      out += count * taken * operand_bytes;
    }
  }

 private:
  static constexpr Index lanes = Panels<Steps>::lanes;
  static constexpr Index element_bytes = sizeof(T);
  static constexpr Index group_bytes = group * element_bytes;

  /// Packs `count` elements of `present` filters, into operands that lie `step` bytes apart.
  static constexpr void pack_steps(const Byte* from, Index pitch, Index present, Index count,
                                   Byte* out, Index step) noexcept {
    constexpr Index side = square_side<group_bytes>;
    Index k = 0;
    if constexpr (lanes % side == 0)
      if (!std::is_constant_evaluated() && present == lanes)
        for (; count - k >= side * group; k += side * group)
          for (Index lane = 0; lane < lanes; lane += side)
            transpose_square<group_bytes>(from + lane * pitch + k * element_bytes, pitch,
                                          out + k / group * step + lane * group_bytes, step);
    for (; k < count; k += group)
      pack_step(from + k * element_bytes, pitch, present, min_of(count - k, group) * element_bytes,
                out + k / group * step);
  }

  static constexpr void pack_step(const Byte* from, Index pitch, Index present, Index bytes,
                                  Byte* out) noexcept {
    // The compiler pays for each statement, so a whole group is a single one.
    const Index whole = bytes == group_bytes ? present * group_bytes : 0;
    for (Index at = 0, to = 0; to < whole; at += pitch, to += group_bytes)
      if constexpr (group_bytes == 2)
        out[to] = from[at], out[to + 1] = from[at + 1];
      else
        out[to] = from[at], out[to + 1] = from[at + 1], out[to + 2] = from[at + 2],
        out[to + 3] = from[at + 3];
    for (Index to = whole; to < operand_bytes; ++to)
      out[to] = to / group_bytes < present && to % group_bytes < bytes
                    ? from[to / group_bytes * pitch + to % group_bytes]
                    : Byte{0};
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
