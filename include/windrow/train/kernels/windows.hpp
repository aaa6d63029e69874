/// \file
/// The gradients of windows that keep channels apart: pools, and depthwise filters.
#pragma once

#include <windrow/kernels/pool/rows.hpp>
#include <windrow/train/kernels/vectors.hpp>

namespace windrow::detail::train {

/// Over dense NHWC images that have as many channels as their results.
struct ChannelWindows {
  SlidingWindow window;
  Index channels;

  /// One position of the window.
  struct Position {
    const ChannelWindows& all;
    Index image;
    Index row;
    Index column;
    Index in_result;

    /// Calls `visit(in the image, in the filter)` for the taps on the image, in row-major order.
    WINDROW_INLINE void for_each_tap(const auto& visit) const noexcept {
      const auto& [images, y, x] = all.window;
      const Range rows = y.taps_inside(row);
      const Range columns = x.taps_inside(column);
      for (Index i = rows.begin; i < rows.end; ++i) {
        const Index line = (image * y.input + y.origin(row) + i * y.dilation) * x.input;
        for (Index j = columns.begin; j < columns.end; ++j)
          visit((line + x.origin(column) + j * x.dilation) * all.channels,
                (i * x.taps + j) * all.channels);
      }
    }
  };

  WINDROW_INLINE void for_each_position(const auto& visit) const noexcept {
    for (Index image = 0, at = 0; image < window.batches; ++image)
      for (Index row = 0; row < window.y.output; ++row)
        for (Index column = 0; column < window.x.output; ++column, at += channels)
          visit(Position{*this, image, row, column, at});
  }

  [[nodiscard]] constexpr Index image_floats() const noexcept {
    return window.batches * window.y.input * window.x.input * channels;
  }
};

inline namespace WINDROW_ISA {

WINDROW_INLINE void add_products(const float* a, const float* b, Index count, float* to) noexcept {
  for_each_vector(count, [&](auto place) {
    place.store(to, multiply_add(place.load(a), place.load(b), place.load(to)));
  });
}

inline void find_depthwise_image_gradient(const ChannelWindows& windows, const float* gradient,
                                          const float* weights, float* image) noexcept {
  fill_run(image, windows.image_floats(), 0.0F);
  windows.for_each_position([&](const ChannelWindows::Position& at) {
    at.for_each_tap([&](Index pixel, Index tap) {
      add_products(gradient + at.in_result, weights + tap, windows.channels, image + pixel);
    });
  });
}

inline void add_depthwise_filter_gradient(const ChannelWindows& windows, const float* gradient,
                                          const float* image, float* weights) noexcept {
  windows.for_each_position([&](const ChannelWindows::Position& at) {
    at.for_each_tap([&](Index pixel, Index tap) {
      add_products(gradient + at.in_result, image + pixel, windows.channels, weights + tap);
    });
  });
}

inline void spread_averages(const ChannelWindows& windows, Pool2dDescriptor::Border border,
                            const float* gradient, float* image) noexcept {
  fill_run(image, windows.image_floats(), 0.0F);
  windows.for_each_position([&](const ChannelWindows::Position& at) {
    const PoolSpan rows = PoolSpan::at(windows.window.y, at.row);
    const PoolSpan columns = PoolSpan::at(windows.window.x, at.column);
    const Index terms = border == Pool2dDescriptor::Border::Counted ? rows.covered * columns.covered
                                                                    : rows.inside * columns.inside;
    for_each_vector(windows.channels, [&](auto place) {
      const Floats share = place.load(gradient + at.in_result) / splat(static_cast<float>(terms));
      at.for_each_tap([&](Index pixel, Index /*tap*/) {
        place.store(image + pixel, place.load(image + pixel) + share);
      });
    });
  });
}

/// A window's gradient goes to the first tap whose `input` equals its result in `maxima`.
inline void route_to_maxima(const ChannelWindows& windows, const float* gradient,
                            const float* input, const float* maxima, float* image) noexcept {
  fill_run(image, windows.image_floats(), 0.0F);
  windows.for_each_position([&](const ChannelWindows::Position& at) {
    for_each_vector(windows.channels, [&](auto place) {
      const Floats zero = splat(0.0F);
      const Floats maximum = place.load(maxima + at.in_result);
      Floats unclaimed = place.load(gradient + at.in_result);
      at.for_each_tap([&](Index pixel, Index /*tap*/) {
        const auto claims = place.load(input + pixel) == maximum;
        place.store(image + pixel,
                    place.load(image + pixel) + lane_select(claims, unclaimed, zero));
        unclaimed = lane_select(claims, zero, unclaimed);
      });
    });
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train
