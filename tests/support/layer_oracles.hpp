/// \file
/// Depthwise convolution, pooling and softmax, one output at a time from their definitions, in
/// arithmetic too wide to overflow. They use no heap, so they also run on the boards.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace windrow::test::naive {

using Wide = std::int64_t;

inline Wide high(Wide a, Wide b) { return (a * b + (Wide{1} << 30)) >> 31; }

inline Wide divide_to_nearest(Wide value, Wide divisor) {
  return (2 * value + (value < 0 ? -divisor : divisor)) / (2 * divisor);
}

inline Wide down(Wide value, int shift) { return divide_to_nearest(value, Wide{1} << shift); }

/// `mantissa * 2^(exponent - 31)`
struct Ratio {
  Wide mantissa = 0;
  int exponent = 0;

  explicit Ratio(double real) {
    mantissa = static_cast<Wide>(std::round(std::frexp(real, &exponent) * 0x1p31));
    if (mantissa == Wide{1} << 31) mantissa /= 2, ++exponent;
    if (exponent < -31) mantissa = 0, exponent = 0;
  }

  [[nodiscard]] Wide times(Wide value) const {
    return down(high(value << std::max(exponent, 0), mantissa), std::max(-exponent, 0));
  }
};

/// A window's travel along one axis of an image.
struct Axis {
  int extent = 1;
  int taps = 1;
  int stride = 1;
  int dilation = 1;
  int before = 0;
  int after = 0;

  [[nodiscard]] int travel() const { return before + extent + after - (taps - 1) * dilation - 1; }
  [[nodiscard]] int positions() const { return travel() / stride + 1; }
  [[nodiscard]] int coordinate(int position, int tap) const {
    return position * stride + tap * dilation - before;
  }
};

/// Calls `visit(pixel, tap)` for each tap that falls on the image at one output position.
void for_each_tap(const Axis& y, const Axis& x, int row, int column, auto visit) {
  for (int i = 0; i < y.taps; ++i)
    for (int j = 0; j < x.taps; ++j) {
      const int v = y.coordinate(row, i);
      const int u = x.coordinate(column, j);
      if (v >= 0 && v < y.extent && u >= 0 && u < x.extent) visit(v * x.extent + u, i * x.taps + j);
    }
}

struct Depthwise {
  int batches = 1;
  Axis y{};
  Axis x{};
  int input_channels = 1;
  int multiplier = 1;

  [[nodiscard]] int channels() const { return input_channels * multiplier; }
  [[nodiscard]] int input_size() const { return batches * y.extent * x.extent * input_channels; }
  [[nodiscard]] int weights_size() const { return y.taps * x.taps * channels(); }
  [[nodiscard]] int output_size() const {
    return batches * y.positions() * x.positions() * channels();
  }

  /// The sum of products for the output at a row-major `position`.
  template <typename Sum, typename T>
  Sum sum(const T* input, Sum zero_point, const T* weights, int position) const {
    const int channel = position % channels();
    const int pixel = position / channels();
    const int row = pixel / x.positions();
    const T* image = input + row / y.positions() * y.extent * x.extent * input_channels;
    Sum total = 0;
    for_each_tap(y, x, row % y.positions(), pixel % x.positions(), [&](int under, int tap) {
      const T value = image[under * input_channels + channel / multiplier];
      total += (value - zero_point) * weights[tap * channels() + channel];
    });
    return total;
  }
};

/// `e^v` with 31 fraction bits, for `v <= 0` with 26.
inline Wide fixed_exp(Wide v) {
  if (v == 0) return INT32_MAX;
  const Wide quarter = 1 << 24;
  const Wide low = (v % quarter + quarter) % quarter - quarter;
  const Wide u = 32 * low + (1 << 28);
  const Wide u2 = high(u, u);
  const Wide p = down(high(down(high(u2, u2), 2) + high(u2, u), 715827883) + u2, 1);
  Wide y = 1895147668 + high(1895147668, u + p);
  for (int bit = 24; bit <= 30; ++bit)
    if (((low - v) >> bit & 1) != 0)
      y = high(y, static_cast<Wide>(std::round(std::exp(-std::ldexp(1.0, bit - 26)) * 0x1p31)));
  return y;
}

/// One row of an int8 softmax, where `step` is beta times the input's scale.
inline void softmax(const std::int8_t* input, std::int8_t* output, std::ptrdiff_t length,
                    std::ptrdiff_t stride, double step) {
  const Ratio ratio{std::min(step * 0x1p26, 0x1p31 - 1)};
  Wide peak = -128;
  for (std::ptrdiff_t i = 0; i < length; ++i) peak = std::max<Wide>(peak, input[i * stride]);
  const auto weight = [&](std::ptrdiff_t i) {
    const Wide d = input[i * stride] - peak;
    return std::ldexp(static_cast<double>(-d), ratio.exponent) > 31 * 0x1p26
               ? 0
               : fixed_exp(ratio.times(d));
  };
  Wide total = 0;
  for (std::ptrdiff_t i = 0; i < length; ++i) total += down(weight(i), 12);
  int bits = 0;
  while (total >> bits != 0) ++bits;
  const auto h = static_cast<Wide>(std::ldexp(static_cast<double>(total), 31 - bits));
  Wide r = 1515870810 + high(h, -1010580540);
  for (int turn = 0; turn < 3; ++turn) r += 4 * high(r, (1 << 29) - high(h, r));
  for (std::ptrdiff_t i = 0; i < length; ++i) {
    const Wide share = down(high(std::min<Wide>(2 * r, INT32_MAX), weight(i)), bits + 3);
    output[i * stride] = static_cast<std::int8_t>(std::min<Wide>(share - 128, 127));
  }
}

}  // namespace windrow::test::naive
