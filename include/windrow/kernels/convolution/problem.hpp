/// \file
/// The one problem behind CONV_2D and FULLY_CONNECTED: each filter's dot product with each patch
/// of a dense NHWC image. A fully connected layer is the case where a patch is one pixel.
#pragma once

#include <windrow/core/quantization.hpp>
#include <windrow/kernels/sliding_window.hpp>

namespace windrow {

/// The options of a two-dimensional convolution.
struct Conv2dDescriptor {
  Padding padding{};
  Size2d stride{};
  Size2d dilation{};
  Activation activation = Activation::None;
};

namespace detail {

/// The weights are `[filters, depth()]`, and the result is `[window.positions(), filters]`. The
/// depthwise methods take the same numbers, and give each filter a single channel.
struct Convolution {
  SlidingWindow window;
  Index channels;
  Index filters;

  /// Elements in a patch.
  [[nodiscard]] constexpr Index depth() const noexcept { return window.taps() * channels; }

  /// Of so many positions and filters, as `run_split` counts it.
  [[nodiscard]] constexpr Index cost(Index positions, Index columns) const noexcept {
    const bool fits = checked_multiply(positions, columns) && checked_multiply(positions, depth());
    return (fits ? positions : highest<Index>) / 4 + 1;
  }

  /// Whether the patches are the input's pixels, in order.
  [[nodiscard]] constexpr bool is_pointwise() const noexcept {
    const auto is_identity = [](const WindowAxis& axis) {
      return axis.taps == 1 && axis.stride == 1 && axis.before == 0 && axis.output == axis.input;
    };
    return is_identity(window.y) && is_identity(window.x);
  }

  /// Whether the one patch of each image is all of it, as it is in a streaming convolution.
  [[nodiscard]] constexpr bool has_whole_images() const noexcept {
    const auto is_whole = [](const WindowAxis& axis) {
      return axis.output == 1 && axis.taps == axis.input && axis.before == 0 && axis.dilation == 1;
    };
    return is_whole(window.y) && is_whole(window.x);
  }

  /// As an image one pixel wide, which can be cut between any two pixels.
  static constexpr Convolution pointwise(Index pixels, Index channels, Index filters) noexcept {
    return {{1, {pixels, pixels, 1, 1, 1, 0, 0}, {1, 1, 1, 1, 1, 0, 0}}, channels, filters};
  }
};

/// A convolution, and the shape in which the caller sees its result.
struct ConvolutionLayer {
  Convolution problem;
  Shape output;
};

/// Elements are counted at the size of a sum, which covers the buffers of both types.
constexpr Status check_filter_shape(const Shape& shape, Index rank, Subject subject) noexcept {
  WINDROW_TRY(shape.check(4));
  if (shape.rank() == rank) return {};
  return Status{Error::RankMismatch, subject}.expecting(rank, shape.rank());
}

/// Without the steps that are never taken, which could be large enough to overflow an offset.
constexpr Convolution without_idle_steps(Convolution problem) noexcept {
  for (WindowAxis* axis : {&problem.window.y, &problem.window.x}) {
    if (axis->taps == 1) axis->dilation = 1;
    if (axis->output <= 1) axis->stride = 1;
  }
  return problem;
}

/// For an NHWC `input` and OHWI `weights`.
constexpr Result<ConvolutionLayer> conv_2d_layer(const Shape& input, const Shape& weights,
                                                 const Conv2dDescriptor& options) noexcept {
  WINDROW_TRY(check_filter_shape(input, 4, Subject::Input));
  WINDROW_TRY(check_filter_shape(weights, 4, Subject::Weights));
  if (weights[3] != input[3])
    return Status{Error::ExtentMismatch, Subject::Channels}.expecting(input[3], weights[3]);
  const auto window =
      slide(input, weights[1], weights[2], options.padding, options.stride, options.dilation);
  WINDROW_TRY(window);
  const Shape output = window->output_shape(weights[0]);
  WINDROW_TRY(output.check(4));
  const Convolution problem = without_idle_steps({*window, input[3], weights[0]});
  if (!problem.is_pointwise()) return ConvolutionLayer{problem, output};
  return ConvolutionLayer{Convolution::pointwise(window->positions(), input[3], weights[0]),
                          output};
}

/// For `[filters, depth]` weights. The input is read as rows of `depth` elements, and the result
/// is `[rows, filters]`, or with `keep_axes` has the input's shape but for the last extent.
constexpr Result<ConvolutionLayer> fully_connected_layer(const Shape& input, const Shape& weights,
                                                         bool keep_axes) noexcept {
  WINDROW_TRY(input.check(4));
  WINDROW_TRY(check_filter_shape(weights, 2, Subject::Weights));
  const Index filters = weights[0];
  const Index depth = weights[1];
  if (depth == 0) return Status{Error::NotPositive, Subject::Weights}.on_axis(1).given(0);
  const Index last = input.rank() > 0 ? input[input.rank() - 1] : 1;
  if (keep_axes ? last != depth : input.size() % depth != 0)
    return Status{Error::ExtentMismatch, Subject::Weights}.on_axis(1).expecting(last, depth);
  const Index rows = input.size() / depth;
  Shape output = keep_axes && input.rank() > 0 ? input : Shape{rows, filters};
  output[output.rank() - 1] = filters;
  WINDROW_TRY(output.check(4));
  return ConvolutionLayer{Convolution::pointwise(rows, depth, filters), output};
}

}  // namespace detail
}  // namespace windrow
