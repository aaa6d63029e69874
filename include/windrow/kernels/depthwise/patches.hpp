/// \file
/// Cuts an output image into patches whose pixels all use the same taps: the interior, and the
/// strips and corners around it. A kernel then skips padding without testing for it or copying.
#pragma once

#include <windrow/kernels/depthwise/problem.hpp>

namespace windrow::detail {

/// Neighbouring positions on one axis that use the same taps.
struct Stretch {
  Index first;
  Index count;
  Range taps;

  /// The one that starts at `first`, cut short at `end`.
  WINDROW_NOINLINE static constexpr Stretch at(const WindowAxis& axis, Index first,
                                               Index end) noexcept {
    const Index room = axis.input - axis.reach() - axis.origin(first);
    if (axis.origin(first) < 0 || room < 0) return {first, 1, axis.taps_inside(first)};
    return {first, min_of(end - first, room / axis.stride + 1), {0, axis.taps}};
  }

  [[nodiscard]] constexpr Index end() const noexcept { return first + count; }
  [[nodiscard]] constexpr Index tap_count() const noexcept { return taps.end - taps.begin; }
};

/// A rectangle of output pixels, as lines along one of its sides. Offsets and steps are in
/// elements.
struct DepthwisePatch {
  /// From one pixel to another.
  struct Step {
    Index count;
    Index input;
    Index output;
  };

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

/// For an input that starts at row `top` of its image. The lines are rows of the image, unless
/// those would be shorter than both the columns and a `tile`.
WINDROW_NOINLINE constexpr DepthwisePatch make_patch(const DepthwiseShape& shape,
                                                     const Stretch& rows, const Stretch& columns,
                                                     Index top, Index tile) noexcept {
  const WindowAxis& y = shape.window.y;
  const WindowAxis& x = shape.window.x;
  const Index channels = shape.channels();
  const bool reads = rows.tap_count() > 0 && columns.tap_count() > 0;
  const Index input_row = reads ? shape.input_row() : 0;
  const Index input_pixel = reads ? shape.input_channels : 0;

  // A step longer than the image is never taken, and might overflow.
  const DepthwisePatch::Step down{rows.count, min_of(y.stride, y.input) * input_row,
                                  shape.output_row()};
  const DepthwisePatch::Step right{columns.count, min_of(x.stride, x.input) * input_pixel,
                                   channels};
  const Index tap_step = min_of(x.dilation, x.input) * input_pixel;
  const bool level = columns.count >= min_of(tile, rows.count);
  return {
      .along = level ? right : down,
      .across = level ? down : right,
      .input = (y.origin(rows.first) + rows.taps.begin * y.dilation - top) * input_row +
               (x.origin(columns.first) + columns.taps.begin * x.dilation) * input_pixel,
      .weights = reads ? (rows.taps.begin * x.taps + columns.taps.begin) * channels : 0,
      .output = rows.first * shape.output_row() + columns.first * channels,
      .tap_rows = reads ? rows.tap_count() : 0,
      .tap_columns = columns.tap_count(),
      .tap_step = tap_step,
      .input_row_skip = min_of(y.dilation, y.input) * input_row - columns.tap_count() * tap_step,
      .weight_row_skip = (x.taps - columns.tap_count()) * channels};
}

}  // namespace windrow::detail
