// Depthwise convolution, the pools, the mean and softmax, at every channel count around a vector's
// width and at odd addresses.
#include <windrow/kernels/depthwise_conv_2d.hpp>
#include <windrow/kernels/mean.hpp>
#include <windrow/kernels/pool_2d.hpp>
#include <windrow/kernels/softmax.hpp>

#include "../support/layer_oracles.hpp"
#include "harness.hpp"

namespace {

using namespace windrow;
namespace naive = test::naive;
using naive::Wide;

constexpr int most_channels = 20;
constexpr int most_elements = 4 * 4 * most_channels;

harness::Random numbers;

template <typename T>
struct Memory {
  harness::Guarded<T, most_elements> input;
  harness::Guarded<T, most_elements> output;
  T weights[9 * most_channels]{};
};

template <typename T>
Memory<T> memory;

template <typename T>
TensorAccessor<T> random_tensor(harness::Guarded<T, most_elements>& room, const Shape& shape) {
  T* const data = room.reset(shape.size(), numbers.between(0, 3));
  numbers.fill(data, shape.size());
  return {data, BoundedLayout{shape}};
}

int between(int low, int high) { return static_cast<int>(numbers.between(low, high)); }

template <typename T>
void check_depthwise(int input_channels, int multiplier) {
  using Sum = std::conditional_t<std::is_same_v<T, float>, float, std::int32_t>;
  const naive::Axis y{between(3, 4), between(2, 3), between(1, 2), 1, between(0, 1), 0};
  const naive::Axis x{4, 3, 1, between(1, 2), 1, between(0, 1)};
  const naive::Depthwise layer{1, y, x, input_channels, multiplier};
  const int channels = layer.channels();
  const auto input = random_tensor(memory<T>.input, {1, y.extent, x.extent, input_channels});
  const auto output = random_tensor(memory<T>.output, {1, y.positions(), x.positions(), channels});
  const T* const weights = memory<T>.weights;
  numbers.fill(memory<T>.weights, layer.weights_size());

  Sum bias[most_channels];
  float scales[most_channels];
  for (int i = 0; i < channels; ++i) {
    bias[i] = static_cast<Sum>(between(-9000, 9000)) / (std::is_same_v<T, float> ? 8192 : 1);
    scales[i] = static_cast<float>(between(1, 8)) / 1024;
  }
  const bool rectifies = between(0, 1) == 1;
  const Quantization from{1, between(-128, 127)};
  const Quantization to{1, between(-128, 100)};
  Byte workspace[512];
  EXPECT(depthwise_conv_2d(input, TensorAccessor{weights, Shape{1, y.taps, x.taps, channels}},
                           TensorAccessor{&bias[0], Shape{channels}}, output,
                           {{y.before, y.after, x.before, x.after},
                            {y.stride, x.stride},
                            {1, x.dilation},
                            rectifies ? Activation::Relu : Activation::None},
                           workspace, {from, {scales, static_cast<std::size_t>(channels)}, to}));

  int wrong = 0;
  for (int at = 0; at < layer.output_size(); ++at) {
    if constexpr (std::is_same_v<T, float>) {
      const float sum = layer.sum(input.data(), 0.0F, weights, at) + bias[at % channels];
      wrong += std::abs(output.data()[at] - (rectifies ? std::max(sum, 0.0F) : sum)) > 1e-5F;
    } else {
      const Wide sum =
          layer.sum(input.data(), Wide{from.zero_point}, weights, at) + bias[at % channels];
      wrong += output.data()[at] !=
               std::clamp<Wide>(naive::Ratio{scales[at % channels]}.times(sum) + to.zero_point,
                                rectifies ? to.zero_point : -128, 127);
    }
  }
  EXPECT(wrong == 0 && memory<T>.output.intact(), input_channels, " times ", multiplier);
}

/// Pools and the mean over a whole image of 2 by 2, in which halves are common.
template <typename T>
void check_reductions(int channels) {
  const auto input = random_tensor(memory<T>.input, {1, 2, 2, channels});
  const auto output = random_tensor(memory<T>.output, {1, 1, 1, channels});
  const auto agrees = [&](const Status& status, const auto& reduce) {
    bool same = status.ok() && memory<T>.output.intact();
    for (int i = 0; i < channels; ++i)
      same = same && output.data()[i] == reduce(input.at(0, 0, 0, i), input.at(0, 0, 1, i),
                                                input.at(0, 1, 0, i), input.at(0, 1, 1, i));
    return same;
  };
  const auto peak = [](auto... terms) { return std::max({terms...}); };
  const auto average = [](auto... terms) {
    const double exact = (terms + ...) / 4.0;
    return static_cast<T>(std::is_same_v<T, float> ? exact : std::round(exact));
  };
  const auto rescaled = [&](auto... terms) {
    if constexpr (std::is_same_v<T, float>)
      return average(terms...);
    else
      return naive::Ratio{0.25}.times((terms + ...));
  };
  EXPECT(agrees(max_pool_2d(input, output, {{2, 2}}), peak), channels);
  EXPECT(agrees(average_pool_2d(input, output, {{2, 2}}), average), channels);
  EXPECT(
      agrees(mean(input, output, {{1, 2}, MeanDescriptor::Axes::Kept}, {1, 0}, {1, 0}), rescaled),
      channels);
}

void check_softmax(int length) {
  const auto input = random_tensor(memory<std::int8_t>.input, {length});
  const auto output = random_tensor(memory<std::int8_t>.output, {length});
  std::int8_t expected[most_channels];
  naive::softmax(input.data(), expected, length, 1, 0.03125);
  EXPECT(softmax(input, output, {}, {0.03125F, 0}));
  EXPECT(
      std::equal(expected, expected + length, output.data()) && memory<std::int8_t>.output.intact(),
      length);

  const auto logits = random_tensor(memory<float>.input, {length});
  const auto shares = random_tensor(memory<float>.output, {length});
  EXPECT(softmax(logits, shares, {.beta = 8}));
  double total = 0;
  for (int i = 0; i < length; ++i) total += std::exp(8.0 * logits.at(i));
  bool close = memory<float>.output.intact();
  for (int i = 0; i < length; ++i)
    close = close && std::abs(shares.at(i) * total / std::exp(8.0 * logits.at(i)) - 1) < 1e-5;
  EXPECT(close, length);
}

}  // namespace

int firmware_main() {
  for (int count = 1; count <= most_channels; ++count) {
    for (int trial = 0; trial < 4; ++trial) check_depthwise<std::int8_t>(count, 1);
    check_depthwise<std::int8_t>(count <= most_channels / 2 ? 2 : 1, count);
    check_depthwise<float>(count, 1);
    check_depthwise<float>(1, count);
    check_reductions<std::int8_t>(count);
    check_reductions<float>(count);
    check_softmax(count);
  }
  return harness::finish();
}
