/// \file
/// The filters on packed records, against their definitions: the assembly where the board has it,
/// and its twin for each format that it lacks. Work is cut anywhere, and channels are at every
/// limit.
#include <algorithm>
#include <windrow/kernels/depthwise/problem.hpp>
#include <windrow/kernels/packed/methods.hpp>

#include "../support/convolution_oracle.hpp"
#include "harness.hpp"

namespace {

using namespace windrow;
using namespace windrow::detail;
using test::naive::Axis;

constexpr bool is_small_board = native_tiles == PackedTiles::None;
constexpr int most_channels = is_small_board ? 18 : 40;
constexpr int capacity = is_small_board ? 600 : 6000;
harness::Random generator;

int between(int low, int high) { return static_cast<int>(generator.between(low, high)); }

struct Layer {
  std::int8_t input[capacity + 4];
  std::int8_t weights[capacity];
  std::int32_t bias[most_channels];
  float scales[most_channels];
  Quantization from;
  Quantization to;
  Activation activation;

  /// Mostly as a converter writes them, and now and then past what the loops can do.
  void randomise(int depth) {
    generator.fill(input, capacity + 4);
    generator.fill(weights, capacity);
    const bool is_extreme = between(0, 3) == 0;
    if (!is_extreme) std::replace(weights, weights + capacity, -128, -127);
    if (is_extreme && between(0, 2) == 0) std::fill_n(weights, capacity / 2, -128);
    if (is_extreme && between(0, 2) == 0) std::fill_n(input, capacity / 2, -128);
    const int usual = -14 - std::bit_width(static_cast<unsigned>(depth)) / 2;
    for (int i = 0; i < most_channels; ++i) {
      const bool is_odd = is_extreme && between(0, 3) == 0;
      bias[i] = between(-4000, 4000) << (is_odd ? between(0, 17) : 0);
      const int exponent = is_odd ? -7 - between(0, 34) : usual - between(0, 2);
      scales[i] =
          std::ldexp(static_cast<float>(between(0, 3) == 0 ? 64 : between(64, 127)), exponent);
    }
    from = {0.25F, between(0, 1) == 0 ? -128 : between(-128, 127)};
    to = {0.25F, between(0, 1) == 0 ? -128 : between(-128, 127)};
    activation = between(0, 3) == 0 ? Activation::Relu6 : Activation{between(0, 1)};
  }

  [[nodiscard]] std::int64_t result(std::int32_t sum, int channel) const {
    std::int64_t steps = test::naive::Ratio{scales[channel]}.times(sum + bias[channel]);
    if (activation != Activation::None) steps = std::max<std::int64_t>(steps, 0);
    if (activation == Activation::Relu6) steps = std::min<std::int64_t>(steps, 24);
    return std::clamp<std::int64_t>(steps + to.zero_point, -128, 127);
  }
} layer{};

harness::Guarded<std::int8_t, capacity> output_memory;
harness::Guarded<Byte, is_small_board ? 16 : 4096> scratch_memory;
alignas(16) Byte records[is_small_board ? 1600 : 16000];

Conv2dDescriptor descriptor_of(const Axis& y, const Axis& x) {
  return {{y.before, y.after, x.before, x.after}, {y.stride, x.stride}, {y.dilation, x.dilation}};
}

/// `sum_at(input, position)` is the definition.
template <typename Method>
void check(const Convolution& problem, const auto& sum_at) {
  FilterLayer planned{.problem = problem, .repacks = true};
  const auto* const scales = reinterpret_cast<const Byte*>(layer.scales);
  planned.numbers.scales = {layer.from.scale, layer.to.scale, 0, scales};
  EXPECT(planned.numbers.quantize(layer.from, layer.to, problem.filters, layer.activation));
  const auto packing = Method::packing(planned);
  if (packing.size().units * packing.size().unit_bytes > Index{sizeof records}) return;
  packing.fill({reinterpret_cast<const Byte*>(layer.weights),
                reinterpret_cast<const Byte*>(layer.bias), scales},
               records, {0, packing.size().units});

  const Method method{planned};
  const Index size = problem.window.positions() * problem.filters;
  const std::int8_t* const input = layer.input + between(0, 1) * between(0, 3);
  std::int8_t* const output = output_memory.reset(size, between(0, 3));
  Byte* const scratch = scratch_memory.reset(method.scratch_bytes());
  for (Index unit = 0; unit < method.units();) {
    const Index left = method.units() - unit;
    const Index first = std::exchange(unit, unit + (between(0, 1) == 0 ? left : between(1, left)));
    method.run({input, reinterpret_cast<const std::int8_t*>(records), nullptr, nullptr, output},
               scratch, {first, unit});
  }
  EXPECT(output_memory.intact() && scratch_memory.intact());
  for (int at = 0; at < size; ++at)
    if (!EXPECT(output[at] == layer.result(sum_at(input, at), at % problem.filters), "channels ",
                problem.channels, ", taps ", problem.window.taps(), ", at ", at))
      return;
}

Axis any_axis() {
  const Axis axis{between(1, 7), between(1, 5), between(1, 3), between(0, 3) == 0 ? 2 : 1,
                  between(0, 2), between(0, 2)};
  return axis.travel() >= 0 ? axis : any_axis();
}

bool fits(const auto& naive) {
  return std::max({naive.input_size(), naive.weights_size(), naive.output_size()}) <= capacity;
}

template <typename Format>
void check_convolution(int round) {
  // Pointwise layers of every depth and some deep ones, and then windows.
  const int filters = between(1, 13);
  const test::naive::Convolution naive =
      round < 70 ? test::naive::Convolution{1, {between(1, 5)}, {}, round + 1, filters}
      : round < 80
          ? test::naive::Convolution{1, {between(1, 3)}, {}, 16 * between(8, 60), between(1, 5)}
          : test::naive::Convolution{between(1, 2), any_axis(), any_axis(),
                                     between(1, round % 8 == 0 ? 30 : 8), filters};
  const auto& [batches, y, x, channels, count] = naive;
  const int depth = y.taps * x.taps * channels;
  if (!fits(naive) || (is_small_board && depth > 100) ||
      (tiles_need_aligned_words && depth > most_stack))
    return;
  layer.randomise(depth);
  const auto shaped = conv_2d_layer({batches, y.extent, x.extent, channels},
                                    {count, y.taps, x.taps, channels}, descriptor_of(y, x));
  check<PackedConvolution<Format, most_stack>>(shaped->problem, [&](const auto* input, int at) {
    return naive.sum(input, layer.from.zero_point, layer.weights, at);
  });
}

template <typename Method>
void check_depthwise(int channels, int multiplier) {
  const test::naive::Depthwise naive{between(1, 2), any_axis(), any_axis(), channels, multiplier};
  if (!fits(naive)) return;
  const Axis& y = naive.y;
  const Axis& x = naive.x;
  layer.randomise(y.taps * x.taps);
  const auto shaped = depthwise_layer({naive.batches, y.extent, x.extent, channels},
                                      {1, y.taps, x.taps, naive.channels()}, descriptor_of(y, x));
  check<Method>(shaped->problem, [&](const auto* input, int at) {
    return naive.sum(input, layer.from.zero_point, layer.weights, at);
  });
}

template <typename Format>
void check_taps() {
  const int channels = between(Format::lanes, most_channels);
  const bool is_whole = tiles_need_aligned_words || between(0, 1) == 0;
  check_depthwise<PackedDepthwise<Format, most_stack>>(
      is_whole ? channels - channels % Format::lanes : channels, 1);
}

}  // namespace

int firmware_main() {
  for (int round = 0; round < 240; ++round) {
    check_convolution<HalfwordFilters>(round);
    check_convolution<VectorFilters>(round);
    if (round % 2 == 0) continue;
    check_taps<HalfwordTaps>();
    check_taps<VectorTaps<8>>();
    check_taps<VectorTaps<16>>();
    check_depthwise<PackedConvolution<HalfwordFilters, most_stack, true>>(1, between(1, 9));
    check_depthwise<PackedConvolution<VectorFilters, most_stack, true>>(1, between(1, 9));
  }
  return harness::finish();
}
