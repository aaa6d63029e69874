/// \file
/// A seeded int8 network of filters, pools, residual sums and side branches, built at run time or
/// in the compiler.
#pragma once

#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/all.hpp>

namespace windrow::test {

class RandomNetwork {
 public:
  using Builder = GraphBuilder<96, 1 << 15>;

  /// With one input, which is about `side` pixels high and wide, or else is as many in one row.
  constexpr RandomNetwork(std::uint32_t seed, int side, int blocks, bool is_flat = false)
      : state_{seed * 2654435761U + 1}, is_flat_{is_flat} {
    Image image{{}, between(side - 2, side + 2), between(side - 2, side + 2), between(1, 4)};
    if (is_flat_) image = {{}, 1, image.height * image.width, image.channels};
    image.id = graph.input({DataType::Int8, {1, image.height, image.width, image.channels}, usual});
    for (int block = 0; block < blocks; ++block) {
      const Image before = std::exchange(image, next(image));
      if (between(0, 11) == 0 && block > 0) graph.output(before.id);
    }
    graph.output(image.id);
  }

  Builder graph;

 private:
  static constexpr Quantization usual{0.05F, -20};

  struct Image {
    LayerId id;
    int height;
    int width;
    int channels;
  };

  constexpr int between(int low, int high) {
    state_ = state_ * 1664525U + 1013904223U;
    return low + static_cast<int>((state_ >> 8) % static_cast<std::uint32_t>(high - low + 1));
  }

  constexpr int some_channels() { return between(0, 3) == 0 ? between(3, 13) : 4 * between(1, 4); }

  constexpr Image next(const Image& image) {
    const int stride = between(0, 3) == 0 ? 2 : 1;
    switch (between(0, 7)) {
      case 0: return filter(image, some_channels(), 1, 1, Padding::same());
      case 1: return filter(image, 0, between(0, 3) == 0 ? 5 : 3, stride, Padding::same());
      case 2: return pool(image, stride);
      case 3: return residual(image, stride);
      case 4:
        return {graph.layer<ops::HardSwish>({image.id}), image.height, image.width, image.channels};
      case 5: {
        const Padding uneven{between(0, 2), between(1, 3), between(0, 2), between(1, 3)};
        return filter(image, between(0, 1) * some_channels(), 2, between(1, 3), uneven);
      }
      default: return filter(image, some_channels(), 3, stride, Padding::same());
    }
  }

  constexpr Image residual(const Image& image, int stride) {
    const bool projects = stride > 1 || between(0, 2) == 0;
    const int channels = projects ? some_channels() : image.channels;
    const Image inner = filter(image, some_channels(), 3, stride, Padding::same());
    Image sum = filter(inner, channels, between(0, 1) * 2 + 1, 1, Padding::same());
    const Image side = projects ? filter(image, channels, 1, stride, Padding::same()) : image;
    sum.id = graph.add(side.id, sum.id);
    return sum;
  }

  static constexpr Image slid(const Image& image, int taps, int stride, const Padding& padding) {
    const auto extent = [&](int input, int border) {
      return (padding.mode == Padding::Mode::Same ? input - 1 : input + border - taps) / stride + 1;
    };
    return {{},
            extent(image.height, padding.top + padding.bottom),
            extent(image.width, padding.left + padding.right),
            image.channels};
  }

  constexpr Image pool(const Image& image, int stride) {
    const int taps = between(2, 3);
    const Pool2dDescriptor window{{taps, taps}, Padding::same(), {stride, stride}};
    Image result = slid(image, taps, stride, Padding::same());
    result.id = between(0, 1) == 0 ? graph.layer<ops::MaxPool2d>({image.id}, window)
                                   : graph.layer<ops::AveragePool2d>({image.id}, window);
    return result;
  }

  /// Depthwise if there are no `filters`.
  constexpr Image filter(const Image& image, int filters, int taps, int stride, Padding padding) {
    if (is_flat_) padding.top = padding.bottom = 0;
    const Shape shape{filters == 0 ? 1 : filters, is_flat_ ? 1 : taps, taps, image.channels};
    std::int8_t weights[16 * 9 * 16]{};
    for (Index i = 0; i < shape.size(); ++i)
      weights[i] = static_cast<std::int8_t>(between(-127, 127));
    // So that values keep their spread from layer to layer.
    const auto depth = static_cast<unsigned>(taps * taps * (filters == 0 ? 1 : image.channels));
    const float scale = 0.014F / static_cast<float>(1 << std::bit_width(depth) / 2);
    const LayerId kernel = graph.constant(TensorAccessor{+weights, shape}, Quantization{scale});
    const Conv2dDescriptor window{padding, {stride, stride}};
    Image result = slid(image, taps, stride, padding);
    if (is_flat_) result.height = 1;
    result.channels = filters == 0 ? image.channels : filters;
    result.id = filters == 0 ? graph.layer<ops::DepthwiseConv2d>({image.id, kernel}, window)
                             : graph.layer<ops::Conv2d>({image.id, kernel}, window);
    return result;
  }

  std::uint32_t state_;
  bool is_flat_;
};

}  // namespace windrow::test
