/// \file
/// A depthwise convolution's checked geometry.
#pragma once

#include <windrow/kernels/convolution/method.hpp>

namespace windrow::detail {

/// Output channel `c * multiplier + m` filters input channel `c`. The unit of work is one row of
/// the output.
struct DepthwiseShape {
  SlidingWindow window;
  Index input_channels;
  Index multiplier;

  static constexpr DepthwiseShape of(const Convolution& problem) noexcept {
    return {problem.window, problem.channels, problem.filters / problem.channels};
  }

  [[nodiscard]] constexpr Index channels() const noexcept { return input_channels * multiplier; }
  [[nodiscard]] constexpr Shape output() const noexcept { return window.output_shape(channels()); }
  [[nodiscard]] constexpr Index input_row() const noexcept {
    return window.x.input * input_channels;
  }
  [[nodiscard]] constexpr Index output_row() const noexcept { return window.x.output * channels(); }
  [[nodiscard]] constexpr Index rows() const noexcept {
    return output_row() == 0 ? 0 : window.batches * window.y.output;
  }
  [[nodiscard]] constexpr Index cost_per_row() const noexcept {
    Index cost = window.taps() + window.taps() / 2;  // Far more than a convolution's products.
    return checked_multiply(cost, output_row()) ? cost : highest<Index>;
  }
};

/// For an NHWC `input` and `weights` of [1, height, width, channels].
constexpr Result<ConvolutionLayer> depthwise_layer(const Shape& input, const Shape& weights,
                                                   const Conv2dDescriptor& options) noexcept {
  WINDROW_TRY(check_filter_shape(input, 4, Subject::Input));
  WINDROW_TRY(check_filter_shape(weights, 4, Subject::Weights));
  if (weights[0] != 1)
    return Status{Error::ExtentMismatch, Subject::Weights}.on_axis(0).expecting(1, weights[0]);
  const auto window =
      slide(input, weights[1], weights[2], options.padding, options.stride, options.dilation);
  WINDROW_TRY(window);
  if (input[3] == 0) return Status{Error::NotPositive, Subject::Channels}.given(0);
  const DepthwiseShape shape{*window, input[3], max_of<Index>(weights[3] / input[3], 1)};
  if (shape.channels() != weights[3])
    return Status{Error::ExtentMismatch, Subject::Weights}.on_axis(3).expecting(shape.channels(),
                                                                                weights[3]);
  WINDROW_TRY(shape.output().check(4));
  return ConvolutionLayer{{*window, input[3], weights[3]}, shape.output()};
}

/// Cuts `rows` of a batch where images end, and calls `visit(input image, output image, rows)`.
template <typename T>
void for_each_image(const DepthwiseShape& shape, const FilterOperands<T>& operands, Range rows,
                    const auto& visit) noexcept {
  const Index height = shape.window.y.output;
  for (Index row = rows.begin; row < rows.end;) {
    const Index image = row / height;
    const Index top = image * height;
    const Index end = min_of(rows.end, top + height);
    visit(operands.input + image * shape.window.y.input * shape.input_row(),
          operands.output + top * shape.output_row(), Range{row - top, end - top});
    row = end;
  }
}

}  // namespace windrow::detail
