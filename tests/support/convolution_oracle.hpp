/// \file
/// Convolution from its definition, one output at a time. It uses no heap, so it also runs on the
/// boards.
#pragma once

#include "layer_oracles.hpp"

namespace windrow::test::naive {

struct Convolution {
  int batches = 1;
  Axis y{};
  Axis x{};
  int channels = 1;
  int filters = 1;

  [[nodiscard]] int input_size() const { return batches * y.extent * x.extent * channels; }
  [[nodiscard]] int weights_size() const { return filters * y.taps * x.taps * channels; }
  [[nodiscard]] int output_size() const {
    return batches * y.positions() * x.positions() * filters;
  }

  /// The sum of products for the output at a row-major `position`.
  template <typename Sum, typename T>
  Sum sum(const T* input, Sum zero_point, const T* weights, int position) const {
    const int pixel = position / filters;
    const int row = pixel / x.positions();
    const T* image = input + row / y.positions() * y.extent * x.extent * channels;
    const T* filter = weights + position % filters * y.taps * x.taps * channels;
    Sum total = 0;
    for_each_tap(y, x, row % y.positions(), pixel % x.positions(), [&](int under, int tap) {
      for (int c = 0; c < channels; ++c)
        total += (image[under * channels + c] - zero_point) * filter[tap * channels + c];
    });
    return total;
  }
};

}  // namespace windrow::test::naive
