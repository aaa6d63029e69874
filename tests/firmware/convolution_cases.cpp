/// \file
/// Convolution on the boards, where the int8 dot products are in assembly: every tail of a patch
/// and of a block of filters, at odd addresses, against the definition.
#include <windrow/kernels/conv_2d.hpp>

#include "../support/convolution_oracle.hpp"
#include "harness.hpp"

namespace {

using namespace windrow;

constexpr int most_filters = 9;
harness::Random generator;

int between(int low, int high) { return static_cast<int>(generator.between(low, high)); }

/// Patches of every length up to 40, and then windows with padding, strides and dilation.
test::naive::Convolution geometry(int round) {
  if (round < 40) return {1, {.extent = between(1, 18)}, {}, round + 1, between(1, most_filters)};
  const auto axis = [] {
    return test::naive::Axis{5, between(1, 3), between(2, 3), between(1, 2), between(0, 2), 1};
  };
  return {1, axis(), axis(), between(1, 7), between(1, most_filters)};
}

template <typename T>
void check_convolution(const test::naive::Convolution& naive) {
  constexpr bool is_float = std::is_same_v<T, float>;
  constexpr std::size_t capacity = is_float ? 200 : 730;
  static T input_memory[capacity];
  static T weights_memory[capacity];
  static harness::Guarded<T, 170> output_memory;
  static harness::Guarded<Byte, 1200> workspace_memory;
  if (std::max(naive.input_size(), naive.weights_size()) + 3 > int{capacity}) return;

  T* const input = input_memory + between(0, 3);
  T* const weights = weights_memory + between(0, 3);
  T* const output = output_memory.reset(naive.output_size(), between(0, 3));
  generator.fill(input_memory, capacity);
  generator.fill(weights_memory, capacity);
  weights[0] = is_float ? -1 : -128;
  detail::SumLane<T> bias[most_filters];
  float scales[most_filters];
  const int spread = between(0, 3) == 0 ? 30 : 2;  // Now and then, ratios from 2 down to 2^-30.
  for (int i = 0; i < most_filters; ++i) {
    bias[i] = static_cast<detail::SumLane<T>>(between(-4000, 4000));
    scales[i] = std::ldexp(static_cast<float>(between(64, 127)),
                           (spread > 2 ? -6 : -15) - between(0, spread));
  }
  const std::int32_t zero_points[]{-128, 127, between(-128, 127)};
  const FilterQuantization quantization{{0.25F, zero_points[between(0, 2)]},
                                        {scales, static_cast<std::size_t>(naive.filters)},
                                        {0.25F, between(-128, 100)}};
  const bool relu6 = between(0, 1) == 0;

  const auto& [batches, y, x, channels, filters] = naive;
  const Conv2dDescriptor descriptor{{y.before, y.after, x.before, x.after},
                                    {y.stride, x.stride},
                                    {y.dilation, x.dilation},
                                    relu6 ? Activation::Relu6 : Activation::None};
  const Shape input_shape{batches, y.extent, x.extent, channels};
  const Shape weights_shape{filters, y.taps, x.taps, channels};
  const std::size_t bytes = *conv_2d_workspace<T>(input_shape, weights_shape, descriptor);
  Byte* const workspace = workspace_memory.reset(static_cast<Index>(bytes), between(0, 15));
  EXPECT(conv_2d(TensorAccessor{input, input_shape}, TensorAccessor{weights, weights_shape},
                 TensorAccessor{+bias, Shape{filters}},
                 TensorAccessor{output, Shape{batches, y.positions(), x.positions(), filters}},
                 descriptor, {workspace, bytes}, quantization));
  EXPECT(output_memory.intact() && workspace_memory.intact());

  for (int at = 0; at < naive.output_size(); ++at) {
    if constexpr (is_float) {
      const float sum = naive.sum(input, 0.0F, weights, at) + bias[at % filters];
      EXPECT(std::abs(output[at] - (relu6 ? std::clamp(sum, 0.0F, 6.0F) : sum)) < 1e-3F, at);
    } else {
      const std::int32_t sum = naive.sum(input, quantization.input.zero_point, weights, at);
      std::int64_t steps = test::naive::Ratio{scales[at % filters]}.times(sum + bias[at % filters]);
      if (relu6) steps = std::clamp<std::int64_t>(steps, 0, 24);
      const auto wanted =
          std::clamp<std::int64_t>(steps + quantization.output.zero_point, -128, 127);
      EXPECT(output[at] == wanted, "channels ", channels, ", at ", at);
    }
  }
}

}  // namespace

int firmware_main() {
  for (int round = 0; round < 120; ++round) {
    check_convolution<std::int8_t>(geometry(round));
    check_convolution<float>(geometry(round));
  }
  return harness::finish();
}
