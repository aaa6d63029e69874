/// \file
/// Convolution by outer products: register tiles, over bands of the input and packed weights. For
/// application cores.
#pragma once

#include <windrow/kernels/convolution/bands.hpp>
#include <windrow/kernels/convolution/tiles.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The recipe of a `ChannelBlock` for each vector of filters. Half a vector of them appears twice.
struct FilterTable {
  static constexpr FilterSources::Use reads{true, true, true};

  ChannelNumbers numbers;
  Index filters;
  Index depth;
  Index lanes;

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {ceil_div(filters, lanes), sizeof(ChannelBlock), depth};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range blocks) const noexcept {
    for (Index block = blocks.begin; block < blocks.end; ++block, out += sizeof(ChannelBlock))
      for (Index lane = 0; lane < ChannelBlock::width; ++lane) {
        const Index wanted = block * lanes + lane % lanes;
        const Index filter = min_of(wanted, filters - 1);
        const Index count = filter == wanted ? depth : 0;  // A spare lane's result is dropped.
        numbers.write(sources, filter, {sources.weights + filter * depth, count, 1}, out, lane);
      }
  }
};

/// A unit of work is one strip of output rows with one panel of filters.
template <typename T, typename Steps>
class OuterProducts {
  using Staged = typename Steps::Staged;
  using Packing = PackedWeights<T, Steps>;
  using Stage = Staging<T, Steps>;
  static constexpr Index lanes = Panels<Steps>::lanes;

 public:
  using Element = T;

  static constexpr bool can_pack(const FilterLayer& layer) noexcept {
    const auto& [window, channels, filters] = layer.problem;
    return layer.repacks && suits_bands(window, channels) &&
           Shape{filters + lanes, layer.problem.depth()}.check(64).ok();
  }

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    const auto& [window, channels, filters] = layer.problem;
    if (!can_pack(layer) || (Panels<Steps>::is_half && filters > lanes)) return false;
    // A tile of one or two rows waits for its own sums, unless it is wide or the wait is short.
    return window.y.output * window.x.output >= 3 || Panels<Steps>::of(filters).vectors >= 3 ||
           layer.problem.depth() <= lanes * Steps::group;
  }

  static constexpr Packing packing(const FilterLayer& layer) noexcept {
    return Packing::of(layer.problem);
  }

  static constexpr FilterTable table(
      const FilterLayer& layer) noexcept requires std::is_integral_v<T> {
    return {ChannelNumbers::of(layer.numbers, staging_offset<Steps>), layer.problem.filters,
            layer.problem.depth(), lanes};
  }

  constexpr explicit OuterProducts(const FilterLayer& layer) noexcept
      : problem_{layer.problem}, arithmetic_{layer.numbers.of<T>()} {
    const auto& [batches, y, x] = problem_.window;
    const Packing packed = packing(layer);
    const Index length = packed.steps_per_run() * Steps::group;
    const Index runs_per_row = x.dilation == 1 ? 1 : x.taps;
    const Index next_tap = x.dilation * problem_.channels;
    const Index next_column = x.stride * problem_.channels;
    walk_ = {.columns = x.output,
             .next_column = next_column,
             .next_line = y.stride * pitch() - x.output * next_column,
             .steps = packed.steps(),
             .length = length,
             .runs_per_row = runs_per_row,
             .across = next_tap - length,
             .down = y.dilation * pitch() - (runs_per_row - 1) * next_tap - length,
             .output_pitch = problem_.filters};
    if (x.output == 1) walk_.next_column += std::exchange(walk_.next_line, 0);
    if (walk_.next_line == 0) walk_.columns = highest<Index>;
    panel_width_ = packed.panels.width();
    panels_ = packed.panels.count();
    strip_ = choose_strip(packed);
    strips_ = ceil_div(y.output, strip_);
  }

  [[nodiscard]] constexpr Index units() const noexcept {
    return problem_.window.batches * strips_ * panels_;
  }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept {
    return problem_.cost(strip_ * problem_.window.x.output, panel_width_);
  }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return reads_in_place() ? 0 : Stage::band_bytes(band_rows(problem_.window.y, strip_) * pitch());
  }

  void run(const FilterOperands<T>& operands, Byte* scratch, Range range) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index filters = problem_.filters;
    // Divisions would show in the time of a small layer.
    const Index first = range.begin == 0 ? 0 : range.begin / panels_;
    Index batch = first == 0 ? 0 : first / strips_;
    Index row = (first - batch * strips_) * strip_;
    Index filter = (range.begin - first * panels_) * panel_width_;
    for (Index unit = range.begin; unit < range.end; filter = 0) {
      const Index rows = min_of(strip_, y.output - row);
      const T* const image = operands.input + batch * y.input * x.input * problem_.channels;
      const Staged* const band = stage(image, y.origin(row), band_rows(y, rows), scratch);
      T* const output = operands.output + (batch * y.output + row) * x.output * filters;
      for (; filter < filters && unit < range.end; filter += panel_width_, ++unit)
        RegisterTiles<T, Steps>::multiply(
            walk_,
            TileEnds<T>::of(operands, arithmetic_, filter, min_of(panel_width_, filters - filter),
                            filter),
            {band, operands.weights + filter * walk_.steps * Steps::group, output + filter,
             rows * x.output});
      if ((row += rows) == y.output) row = 0, ++batch;
    }
  }

 protected:
  /// Elements in a row of the band.
  [[nodiscard]] constexpr Index pitch() const noexcept {
    return padded_extent(problem_.window.x) * problem_.channels;
  }

  [[nodiscard]] constexpr bool reads_in_place() const noexcept {
    const auto& [batches, y, x] = problem_.window;
    return std::is_same_v<T, Staged> && problem_.channels % Steps::group == 0 &&
           padded_extent(y) == y.input && padded_extent(x) == x.input;
  }

  /// Every strip reads all the weights, and every panel the whole band. So the band stays in the
  /// first-level cache if the weights stay in the second, and otherwise in the second.
  [[nodiscard]] constexpr Index choose_strip(const Packing& packed) const noexcept {
    const auto& [batches, y, x] = problem_.window;
    const Index weight_bytes = packed.size().units * Packing::operand_bytes;
    const Index room =
        (weight_bytes <= second_level_cache / 2 ? first_level_cache : second_level_cache) / 2;
    const Index least = ceil_div<Index>(48, x.output);
    const Index fitting = room / Index{sizeof(Staged)} / pitch() / y.stride;
    Index strips = ceil_div(y.output, max_of(fitting, least));
    // Units enough for a few threads to share evenly.
    strips =
        max_of(strips, min_of(ceil_div<Index>(8, max_of<Index>(panels_, 1)), y.output / least));
    if (strips > 1 || (panels_ % 2 != 0 && y.output * x.output >= 32)) strips += strips % 2;
    // Narrow rows go in multiples of a tile, so that only an image's last tile is short. A few
    // strips must stay even, though, for the threads' sake.
    const Index tile = strips > 4 ? RegisterTiles<T, Steps>::rows_for(packed.panels.vectors) : 2;
    Index strip = ceil_div(y.output, strips);
    while (x.output < tile && strip * x.output % tile != 0) ++strip;
    return min_of(strip, y.output);
  }

  WINDROW_INLINE const Staged* stage(const T* image, Index top, Index rows,
                                     Byte* scratch) const noexcept {
    if constexpr (std::is_same_v<T, Staged>)
      if (reads_in_place()) return image + top * pitch();
    auto* const band = reinterpret_cast<Staged*>(scratch);
    Stage::band(problem_.window, problem_.channels, arithmetic_.input_zero_point, image, top, rows,
                band);
    return band;
  }

  Convolution problem_;
  PatchWalk walk_{};
  Index panel_width_ = 0;
  Index panels_ = 0;
  Index strip_ = 0;   ///< Output rows.
  Index strips_ = 0;  ///< In an image.
  FilterArithmetic<T> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
