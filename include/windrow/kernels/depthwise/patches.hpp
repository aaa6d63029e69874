/// \file
/// Cuts an output image into patches whose pixels all use the same taps: the interior, and the
/// strips and corners around it. A kernel then skips padding without testing for it or copying.
#pragma once

#include <windrow/kernels/depthwise/problem.hpp>

namespace windrow::detail {

/// A rectangle of output pixels, as lines along one of its sides. Offsets and steps are in
/// elements of one image.
struct DepthwisePatch {
  /// From one pixel to another.
  struct Step {
    Index count;
    Index input;
    Index output;
  };

  Index height;
  Index width;
  Step along;   ///< Within a line.
  Step across;  ///< From line to line.
  Index input;  ///< Under the first pixel's first tap.
  Index weights;
  Index output;
  Index tap_rows;  ///< 0 if the windows miss the image.
  Index tap_columns;
  Index tap_step;        ///< In the input, within a row of taps.
  Index input_row_skip;  ///< From the end of a row of taps to the start of the next.
  Index weight_row_skip;
};

/// How many positions from `first` on, and before `end`, use the same taps.
constexpr Index alike_positions(const WindowAxis& axis, Range taps, Index first,
                                Index end) noexcept {
  if (taps.end - taps.begin < axis.taps) return 1;
  return min_of(end - first, (axis.input - axis.reach() - axis.origin(first)) / axis.stride + 1);
}

/// The patch whose top left pixel is at `rows.begin` and `column`, within `rows`. Its lines are
/// rows of the image, unless those would be shorter than both its columns and a `tile`.
WINDROW_NOINLINE constexpr DepthwisePatch patch_at(const DepthwiseShape& shape, Range rows,
                                                   Index column, Index tile) noexcept {
  const WindowAxis& y = shape.window.y;
  const WindowAxis& x = shape.window.x;
  const Range tap_y = y.taps_inside(rows.begin);
  const Range tap_x = x.taps_inside(column);
  const Index pixel = shape.input_channels;
  const Index channels = shape.channels();

  DepthwisePatch patch{};
  patch.height = alike_positions(y, tap_y, rows.begin, rows.end);
  patch.width = alike_positions(x, tap_x, column, x.output);
  patch.output = rows.begin * shape.output_row() + column * channels;
  DepthwisePatch::Step down{patch.height, 0, shape.output_row()};
  DepthwisePatch::Step right{patch.width, 0, channels};
  if (tap_y.begin < tap_y.end && tap_x.begin < tap_x.end) {
    // A step longer than the image is never taken, and might overflow.
    down.input = min_of(y.stride, y.input) * shape.input_row();
    right.input = min_of(x.stride, x.input) * pixel;
    patch.input = (y.origin(rows.begin) + tap_y.begin * y.dilation) * shape.input_row() +
                  (x.origin(column) + tap_x.begin * x.dilation) * pixel;
    patch.weights = (tap_y.begin * x.taps + tap_x.begin) * channels;
    patch.tap_rows = tap_y.end - tap_y.begin;
    patch.tap_columns = tap_x.end - tap_x.begin;
    patch.tap_step = min_of(x.dilation, x.input) * pixel;
    patch.input_row_skip =
        min_of(y.dilation, y.input) * shape.input_row() - patch.tap_columns * patch.tap_step;
    patch.weight_row_skip = (x.taps - patch.tap_columns) * channels;
  }
  const bool level = patch.width >= min_of(tile, patch.height);
  patch.along = level ? right : down;
  patch.across = level ? down : right;
  return patch;
}

}  // namespace windrow::detail
