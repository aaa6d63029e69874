/// \file
/// A float 3 x 3 depthwise convolution for application cores. A vector of channels keeps its nine
/// weights in registers while its window slides along a row or two, so each input is loaded once
/// for all the results that it adds to. It needs no scratch.
#pragma once

#include <windrow/kernels/depthwise/problem.hpp>
#include <windrow/simd/lane_products.hpp>
#include <windrow/simd/tile_dot.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A unit of work is one row of the output.
template <typename Steps>
class FloatWindows {
  using Sum = typename Steps::Sum;
  static constexpr Index width = Steps::depth;
  static constexpr Index most_rows = vector_registers >= 32 ? 2 : 1;

 public:
  using Element = float;

  static constexpr bool suits(const FilterLayer& layer) noexcept {
    const auto& [window, channels, filters] = layer.problem;
    const auto is_usual = [](const WindowAxis& axis) {
      return axis.taps == 3 && axis.dilation == 1 && axis.stride <= 2 && axis.input >= 2 &&
             axis.before <= 1 && axis.after <= 1;
    };
    return filters == channels && channels >= width && is_usual(window.y) && is_usual(window.x) &&
           window.y.stride == window.x.stride;
  }

  constexpr explicit FloatWindows(const FilterLayer& layer) noexcept
      : shape_{DepthwiseShape::of(layer.problem)}, arithmetic_{layer.numbers.floats} {}

  [[nodiscard]] constexpr Index units() const noexcept { return shape_.rows(); }
  [[nodiscard]] constexpr Index cost_per_unit() const noexcept { return shape_.cost_per_row(); }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept { return 0; }

  void run(const FilterOperands<float>& operands, Byte* /*scratch*/, Range rows) const noexcept {
    for_each_image(shape_, operands, rows, [&](const float* input, float* output, Range part) {
      const FilterOperands<float> image{input, operands.weights, operands.bias, nullptr, output};
      if (shape_.window.x.stride == 1)
        cover<1, most_rows>(image, part);
      else
        cover<2, most_rows>(image, part);
    });
  }

 private:
  template <Index stride, Index rows>
  void cover(const FilterOperands<float>& image, Range part) const noexcept {
    for (; part.end - part.begin >= rows; part.begin += rows)
      slide<stride, rows>(image, part.begin);
    if constexpr (rows > 1) cover<stride, rows - 1>(image, part);
  }

  /// The input rows under `rows` rows of output, and a column of them at a time.
  template <Index stride, Index rows>
  struct Window {
    static constexpr Index height = (rows - 1) * stride + 3;

    Sum weights[3][3];
    const float* at[std::size_t{height}];
    Index step;
    Index first_step;  ///< 0 for a row of padding, which is one vector of zeros.
    Index last_step;

    /// Adds the next column to the sums of the results for which it lies under filter column
    /// `columns`, and moves on.
    template <Index... columns>
    WINDROW_INLINE void add_column(auto*... sums) noexcept {
      WINDROW_UNROLLED
      for (Index i = 0; i < height; ++i) {
        const auto input = Steps::load(at[i]);
        step_over(at[i], i == 0 ? first_step : i == height - 1 ? last_step : step);
        WINDROW_UNROLLED
        for (Index row = 0; row < rows; ++row)
          if (const Index tap = i - row * stride; tap >= 0 && tap < 3)
            ((sums[row] = Steps::accumulate(sums[row], input, operand(weights[tap][columns]))),
             ...);
      }
    }
  };

  WINDROW_INLINE static auto operand(Sum value) noexcept { return typename Steps::Operand{value}; }

  WINDROW_INLINE static Sum load(const float* from) noexcept {
    Sum value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
  }

  /// Writes `rows` rows from `row` on.
  template <Index stride, Index rows>
  [[gnu::flatten]] WINDROW_NOINLINE void slide(const FilterOperands<float>& image,
                                               Index row) const noexcept {
    static constexpr float zeros[std::size_t{width}]{};
    const auto [batches, y, x] = shape_.window;
    const Index channels = shape_.input_channels;
    const Index output_row = shape_.output_row();
    const Index top = y.origin(row);
    const bool ends_in_padding = x.origin(x.output - 1) + 3 > x.input;
    const Sum low = Steps::from_lanes(splat(arithmetic_.bounds.low));
    const Sum high = Steps::from_lanes(splat(arithmetic_.bounds.high));

    for (Index next = 0; next < channels; next += width) {
      const Index channel = min_of(next, channels - width);
      Window<stride, rows> window;
      WINDROW_UNROLLED
      for (Index tap = 0; tap < 9; ++tap)
        window.weights[tap / 3][tap % 3] = load(image.weights + tap * channels + channel);
      WINDROW_UNROLLED
      for (Index i = 0; i < window.height; ++i)
        window.at[i] = top + i < 0 || top + i >= y.input
                           ? zeros
                           : image.input + (top + i) * x.input * channels + channel;
      window.step = channels;
      window.first_step = top < 0 ? 0 : channels;
      window.last_step = top + window.height > y.input ? 0 : channels;

      const Sum bias = load(image.bias != nullptr ? image.bias + channel : zeros);
      float* output = image.output + row * output_row + channel;
      // The sums of the result that is being finished, and of the next two.
      Sum due[std::size_t{rows}], second[std::size_t{rows}], third[std::size_t{rows}];
      WINDROW_UNROLLED
      for (Index i = 0; i < rows; ++i) due[i] = second[i] = third[i] = bias;
      const auto write_and_shift = [&] {
        WINDROW_UNROLLED
        for (Index i = 0; i < rows; ++i) {
          const Sum results = Steps::clamp(due[i], low, high);
          __builtin_memcpy(output + i * output_row, &results, sizeof results);
          due[i] = second[i], second[i] = third[i], third[i] = bias;
        }
        step_over(output, channels);
      };

      if (x.before == 0) window.template add_column<0>(due);
      if constexpr (stride == 1) window.template add_column<1, 0>(due, second);
      for (Index left = x.output - (ends_in_padding ? 1 : 0); left > 0; --left) {
        if constexpr (stride == 1) {
          window.template add_column<2, 1, 0>(due, second, third);
        } else {
          window.template add_column<1>(due);
          window.template add_column<2, 0>(due, second);
        }
        write_and_shift();
      }
      if (!ends_in_padding) continue;
      if constexpr (stride == 2) window.template add_column<1>(due);
      write_and_shift();
    }
  }

  DepthwiseShape shape_;
  FilterArithmetic<float> arithmetic_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
