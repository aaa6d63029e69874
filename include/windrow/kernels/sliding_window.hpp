/// \file
/// Where a filter or a pool stands on an image: its options, and the positions that follow from
/// them. Once `slide` has accepted an axis, no coordinate on it can overflow.
#pragma once

#include <windrow/tensor/shape.hpp>

namespace windrow {

/// One number for each axis of an image: a stride, a dilation or the size of a pool.
struct Size2d {
  std::int32_t height = 1;
  std::int32_t width = 1;
};

/// The border that a window may overhang. The default is none.
struct Padding {
  /// Whether the four amounts apply, or are worked out as by `same()`.
  enum class Mode : std::int32_t { Explicit, Same };

  std::int32_t top = 0;
  std::int32_t bottom = 0;
  std::int32_t left = 0;
  std::int32_t right = 0;
  Mode mode = Mode::Explicit;

  /// TensorFlow's VALID: every window lies inside the image.
  static constexpr Padding valid() noexcept { return {}; }
  /// TensorFlow's SAME: `ceil(extent / stride)` positions, with the smaller half of the border
  /// first.
  static constexpr Padding same() noexcept { return {.mode = Mode::Same}; }
};

namespace detail {

/// A window's travel along one axis. Tap `t` at position `p` reads `origin(p) + t * dilation`.
struct WindowAxis {
  Index input;   ///< The image's extent.
  Index output;  ///< Positions.
  Index taps;
  Index stride;
  Index dilation;
  Index before;  ///< Padding.
  Index after;

  [[nodiscard]] constexpr Index reach() const noexcept { return (taps - 1) * dilation + 1; }
  [[nodiscard]] constexpr Index origin(Index position) const noexcept {
    return position * stride - before;
  }

  /// The taps that fall on the image. May be empty, with `begin == end`.
  [[nodiscard]] constexpr Range taps_inside(Index position) const noexcept {
    const Index first = origin(position);
    if (first >= 0 && first + reach() <= input) return {0, taps};
    const Index end = min_of(ceil_div(max_of<Index>(input - first, 0), dilation), taps);
    return {min_of(ceil_div(max_of<Index>(-first, 0), dilation), end), end};
  }
};

/// Whether a last window that hangs over the padding is dropped, or kept if it starts before the
/// image ends (Arm NN's pools).
enum class Overhang : std::int32_t { Drop, Keep };

/// Completes `axis` with its `output` and, for `Mode::Same`, its padding.
constexpr Result<WindowAxis> slide(WindowAxis axis, Padding::Mode mode,
                                   Overhang overhang = Overhang::Drop) noexcept {
  constexpr Index limit = max_bytes / 4;  // So that sums of a few such lengths fit.
  const auto check = [](Index value, Index least, Subject subject) {
    if (value < least)
      return Status{least > 0 ? Error::NotPositive : Error::OutOfRange, subject}.given(value);
    return value > limit ? Status{Error::TooLarge, subject}.expecting(limit, value) : Status{};
  };
  WINDROW_TRY(check(axis.input, 0, Subject::Shape));
  WINDROW_TRY(check(axis.taps, 1, Subject::Filter));
  WINDROW_TRY(check(axis.stride, 1, Subject::Stride));
  WINDROW_TRY(check(axis.dilation, 1, Subject::Dilation));
  if (axis.taps - 1 > limit / axis.dilation)
    return Status{Error::TooLarge, Subject::Dilation}.given(axis.dilation);

  if (mode == Padding::Mode::Same) {
    axis.output = ceil_div(axis.input, axis.stride);
    const Index total =
        max_of<Index>((axis.output - 1) * axis.stride + axis.reach() - axis.input, 0);
    axis.before = total / 2;
    axis.after = total - axis.before;
    return axis;
  }
  WINDROW_TRY(check(axis.before, 0, Subject::Padding));
  WINDROW_TRY(check(axis.after, 0, Subject::Padding));
  const Index padded = axis.before + axis.input + axis.after;
  const Index travel = padded - axis.reach();
  if (travel < 0) return Status{Error::TooLarge, Subject::Filter}.expecting(padded, axis.reach());
  axis.output = travel / axis.stride + 1;
  if (overhang == Overhang::Keep && travel % axis.stride != 0 &&
      axis.origin(axis.output) < axis.input)
    ++axis.output;
  return axis;
}

/// A window's travel over a batch of images.
struct SlidingWindow {
  Index batches;
  WindowAxis y;
  WindowAxis x;

  [[nodiscard]] constexpr Index taps() const noexcept { return y.taps * x.taps; }
  [[nodiscard]] constexpr Index positions() const noexcept { return batches * y.output * x.output; }
  /// In NHWC order.
  [[nodiscard]] constexpr Shape output_shape(Index channels) const noexcept {
    return {batches, y.output, x.output, channels};
  }
};

/// For an NHWC `input`. The caller still has to `check` the output's shape.
constexpr Result<SlidingWindow> slide(const Shape& input, Index filter_height, Index filter_width,
                                      const Padding& padding, Size2d stride, Size2d dilation = {},
                                      Overhang overhang = Overhang::Drop) noexcept {
  WINDROW_TRY(input.check());
  if (input.rank() != 4)
    return Status{Error::RankMismatch, Subject::Input}.expecting(4, input.rank());
  const auto y = slide(WindowAxis{input[1], 0, filter_height, stride.height, dilation.height,
                                  padding.top, padding.bottom},
                       padding.mode, overhang);
  WINDROW_TRY(y);
  const auto x = slide(WindowAxis{input[2], 0, filter_width, stride.width, dilation.width,
                                  padding.left, padding.right},
                       padding.mode, overhang);
  WINDROW_TRY(x);
  const SlidingWindow window{input[0], *y, *x};
  WINDROW_TRY(window.output_shape(1).check());
  WINDROW_TRY(Shape{filter_height, filter_width}.check());
  return window;
}

}  // namespace detail
}  // namespace windrow
