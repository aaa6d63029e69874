/// \file
/// A float depthwise convolution over spans, for application cores. It serves the layers whose
/// channels, or whose multiplier, would not fill a vector.
#pragma once

#include <windrow/kernels/convolution/tile_ends.hpp>
#include <windrow/kernels/depthwise/spans.hpp>
#include <windrow/simd/lane_products.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The recipe of a table with, for each register of a span, its biases and each tap's weights.
struct RepeatedTaps {
  static constexpr FilterSources::Use reads{.weights = true, .bias = true};

  Index taps;
  Index channels;
  Index registers;

  [[nodiscard]] constexpr RecipeSize size() const noexcept {
    return {registers * (1 + taps), register_bytes};
  }

  constexpr void fill(const FilterSources& sources, Byte* out, Range units) const noexcept {
    for (Index unit = units.begin; unit < units.end; ++unit) {
      const Index tap = unit % (1 + taps) - 1;
      const Byte* const from = tap < 0 ? sources.bias : sources.weights + 4 * tap * channels;
      for (Index lane = 0; lane < lanes<float>; ++lane, out += 4) {
        const Index channel = (unit / (1 + taps) * lanes<float> + lane) % channels;
        store_word(out, is_given(from) ? load<std::int32_t>(from + 4 * channel) : 0);
      }
    }
  }
};

template <typename Steps>
class FloatTaps : public Spans<float, Steps> {
  using Layout = Spans<float, Steps>;
  using Line = typename Layout::Line;

 public:
  static constexpr bool suits(const FilterLayer& layer) noexcept {
    return layer.repacks && Layout::suits(layer);
  }

  static constexpr RepeatedTaps table(const FilterLayer& layer) noexcept {
    return {layer.problem.window.taps(), layer.problem.filters, Layout{layer}.registers()};
  }

  constexpr explicit FloatTaps(const FilterLayer& layer) noexcept
      : Layout{layer}, arithmetic_{layer.numbers.floats} {}

  void run(const FilterOperands<float>& operands, Byte* scratch, Range rows) const noexcept {
    const Index taps = this->shape().window.taps();
    this->for_each_line(operands, 0, scratch, rows, [&](Line line) {
      const float* const constants =
          reinterpret_cast<const float*>(operands.table) + line.index * (1 + taps) * lanes<float>;
      while (line.count >= 6) add_taps<6>(line, constants, taps);
      while (line.count >= 1) add_taps<1>(line, constants, taps);
    });
  }

 private:
  /// Does the first `count` spans of the line, and drops them from it.
  template <Index count>
  WINDROW_INLINE void add_taps(Line& line, const float* constants, Index taps) const noexcept {
    Floats sums[std::size_t{count}];
    WINDROW_UNROLLED
    for (Floats& sum : sums) sum = load_vector(constants);
    for (Index tap = 0; tap < taps; ++tap) {
      const Floats weights = load_vector(constants += lanes<float>);
      WINDROW_UNROLLED
      for (Index i = 0; i < count; ++i)
        sums[i] = multiply_add(load_vector(line.input + line.taps[tap] + i * line.input_step),
                               weights, sums[i]);
    }
    const TileEnds<float> ends{nullptr, arithmetic_.bounds, line.width};
    ends.finish<count, 1, lanes<float>>(sums, line.output, line.output_step);
    step_over(line.input, count * line.input_step);
    step_over(line.output, count * line.output_step);
    line.count -= count;
  }

  FilterArithmetic<float> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
