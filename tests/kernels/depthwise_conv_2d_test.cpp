#include <doctest/doctest.h>

#include <vector>
#include <windrow/kernels/depthwise_conv_2d.hpp>

#include "support/filter_methods.hpp"
#include "support/layer_oracles.hpp"
#include "support/random_tensor.hpp"

namespace {

using namespace windrow;
using test::Random;
using test::RandomTensor;
namespace naive = test::naive;
using naive::Wide;

int small(Random& random, int low, int high) { return static_cast<int>(random.between(low, high)); }

/// The padding may be so wide that some windows miss the image.
naive::Axis random_axis(Random& random) {
  naive::Axis axis{.extent = small(random, 0, random.pick({5, 14})),
                   .taps = random.pick({1, 2, 3, 3, 3, 5}),
                   .stride = random.pick({1, 1, 2, 3}),
                   .dilation = random.pick({1, 1, 1, 2, 3}),
                   .before = random.pick({0, 1, 1, 4}),
                   .after = random.pick({0, 1, 1, 4})};
  axis.extent -= std::min(axis.travel(), 0);
  return axis;
}

naive::Depthwise random_layer(Random& random) {
  const bool multiplies = random.one_in(3);
  const bool usual = random.one_in(3);
  const auto axis = [&] {
    if (!usual) return random_axis(random);
    return naive::Axis{small(random, 3, 13), 3, random.pick({1, 2}), 1, small(random, 0, 1),
                       small(random, 0, 1)};
  };
  return {random.pick({1, 1, 2}), axis(), axis(),
          small(random, 1, multiplies ? 3 : random.pick({18, 70})),
          multiplies ? small(random, 2, 20) : 1};
}

template <typename T>
test::MethodTrials trials{detail::depthwise_methods<T>};

/// A layer with random operands.
template <typename T>
struct Case {
  using Sum = std::conditional_t<std::is_same_v<T, float>, float, std::int32_t>;

  Random& random;
  naive::Depthwise layer;
  RandomTensor<T> input{{layer.batches, layer.y.extent, layer.x.extent, layer.input_channels},
                        random};
  RandomTensor<T> weights{{1, layer.y.taps, layer.x.taps, layer.channels()}, random};
  RandomTensor<Sum> bias{{layer.channels()}, random};
  RandomTensor<T> output{
      {layer.batches, layer.y.positions(), layer.x.positions(), layer.channels()}, random};
  Conv2dDescriptor descriptor{{layer.y.before, layer.y.after, layer.x.before, layer.x.after},
                              {layer.y.stride, layer.x.stride},
                              {layer.y.dilation, layer.x.dilation},
                              random.pick({Activation::None, Activation::Relu, Activation::Relu6})};
  bool has_bias = !random.one_in(4);

  /// Runs the public call, and then each method.
  void check(const FilterQuantization& quantization, const Scheduler& scheduler, double tolerance,
             const auto& wanted_at) const {
    std::vector<double> wanted;
    for (int at = 0; at < layer.output_size(); ++at) wanted.push_back(wanted_at(at));
    const auto compare = [&] {
      Index wrong = 0;
      T* got = output.values.data();
      for (const double value : wanted) {
        wrong += !(std::abs(*got - value) <= tolerance);
        *got++ = value > 0 ? T{-99} : T{99};
      }
      REQUIRE(wrong == 0);
    };
    run(quantization, scheduler);
    compare();
    const auto checked =
        detail::depthwise_layer(input.tensor.shape(), weights.tensor.shape(), descriptor);
    trials<T>.run(test::filter_layer<T>(checked->problem, descriptor.activation, quantization),
                  detail::FilterOperands<T>{input.values.data(), weights.values.data(),
                                            has_bias ? bias.values.data() : nullptr, nullptr,
                                            output.values.data()},
                  random, compare);
  }

  void run(const FilterQuantization& quantization, const Scheduler& scheduler) const {
    const auto bytes = depthwise_conv_2d_workspace<T>(input.tensor.shape(), weights.tensor.shape(),
                                                      descriptor, scheduler.threads());
    REQUIRE(bytes.ok());
    const test::GuardedBuffer<Byte> memory{static_cast<Index>(*bytes)};
    const auto run_with = [&](const auto& biases) {
      return depthwise_conv_2d(input.tensor, weights.tensor, biases, output.tensor, descriptor,
                               {memory.data(), *bytes}, quantization, scheduler);
    };
    REQUIRE((has_bias ? run_with(bias.tensor) : run_with(no_bias)).ok());
  }

  [[nodiscard]] double activated(double value, double six) const {
    if (descriptor.activation == Activation::None) return value;
    return std::clamp(value, 0.0, descriptor.activation == Activation::Relu6 ? six : 1e30);
  }
};

void check_float(Random& random, const naive::Depthwise& layer, const Scheduler& scheduler = {}) {
  const Case<float> test{random, layer};
  test.check({}, scheduler, 2e-4, [&](int at) {
    const double sum = layer.sum(test.input.values.data(), 0.0, test.weights.values.data(), at) +
                       (test.has_bias ? test.bias.values[at % layer.channels()] : 0);
    return test.activated(sum, 6);
  });
}

void check_int8(const Case<std::int8_t>& test, const FilterQuantization& quantization,
                const Scheduler& scheduler = {}) {
  const Quantization from = quantization.input;
  const Quantization to = quantization.output;
  const auto scales = quantization.weight_scales;
  test.check(quantization, scheduler, 0, [&](int at) {
    const int channel = at % test.layer.channels();
    const float scale = scales[static_cast<std::size_t>(channel) % scales.size()];
    const Wide sum = test.layer.sum(test.input.values.data(), Wide{from.zero_point},
                                    test.weights.values.data(), at) +
                     (test.has_bias ? test.bias.values[channel] : 0);
    const auto steps =
        static_cast<double>(naive::Ratio{double{from.scale} * scale / to.scale}.times(sum));
    const double stored = test.activated(steps, std::round(6 / to.scale)) + to.zero_point;
    return std::clamp(stored, -128.0, 127.0);
  });
}

void check_int8(Random& random, const naive::Depthwise& layer, const Scheduler& scheduler = {}) {
  const Case<std::int8_t> test{random, layer};
  const bool wide = random.one_in(4);  // Biases that no float holds, with scales to match.
  for (std::int32_t& value : test.bias.values) value >>= wide ? 1 : 17;
  const float typical = wide ? 0x1p-24F : random.pick({0x1p-8F, 0x1p-8F, 0x1p-5F, 1.0F});
  std::vector<float> scales(random.one_in(4) ? 1 : static_cast<std::size_t>(layer.channels()));
  for (float& scale : scales)  // Powers of two make ties common.
    scale = typical * (random.one_in(2) ? 1 : std::exp2(random.value<float>() / 4));
  if (scales.size() > 1 && random.one_in(2)) scales.back() = 0;
  check_int8(test,
             {{0.03125F, small(random, -128, 127)}, scales, {0.03125F, small(random, -128, 127)}},
             scheduler);
}

TEST_CASE("a float depthwise convolution is the sum of its taps") {
  Random random{1};
  for (int trial = 0; trial < 250; ++trial) {
    CAPTURE(trial);
    check_float(random, random_layer(random));
  }
  CHECK(trials<float>.fewest_runs() >= 3);
}

TEST_CASE("an int8 depthwise convolution is bit-exact") {
  Random random{2};
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    check_int8(random, random_layer(random));
  }
  CHECK(trials<std::int8_t>.fewest_runs() >= 3);
}

TEST_CASE("a depthwise convolution of large images is the same on any number of threads") {
  Random random{3};
  Index most_parts = 0;
  auto backwards = [&](Index count, Task task) {
    most_parts = std::max(most_parts, count);
    while (count-- > 0) task(count);
  };
  const naive::Axis same{37, 3, 1, 1, 1, 1};
  const naive::Axis strided{61, 3, 2, 2, 3, 9};
  for (const Index threads : {1, 3}) {
    check_float(random, {2, same, same, 40}, {backwards, threads});
    check_int8(random, {2, same, same, 40}, {backwards, threads});
    check_int8(random, {2, strided, same, 32}, {backwards, threads});
  }
  CHECK(most_parts == 3);
}

TEST_CASE("a depthwise convolution takes strides, dilations and padding far beyond its image") {
  Random random{6};
  constexpr int far = 1 << 26;
  const naive::Axis axes[] = {
      {5, 3, far, 1, far, far}, {5, 3, 1, far, far, far}, {5, 2, far, far, 3 * far, 0}, {5, 3}};
  for (const naive::Axis& y : axes)
    for (const naive::Axis& x : axes) {
      check_float(random, {2, y, x, 17});
      check_int8(random, {2, y, x, 17});
    }
}

TEST_CASE("an int8 depthwise convolution stays exact when its sums outgrow a float") {
  Random random{4};
  for (const int taps : {514, 515, 900}) {
    CAPTURE(taps);
    Case<std::int8_t> test{random, {1, {taps, taps}, {}, 16}};
    test.descriptor.activation = Activation::None;
    test.has_bias = true;
    std::fill(test.input.values.begin(), test.input.values.end(), 127);
    std::fill(test.weights.values.begin(), test.weights.values.end(), -128);
    for (int channel = 0; channel < 16; ++channel) {
      test.weights.values[channel] = -127;
      test.bias.values[channel] = 255 * (128 * taps - 1) + channel;
    }
    const float scale[] = {1};
    check_int8(test, {{1, -128}, scale, {1, 0}});
  }
}

TEST_CASE("a depthwise convolution refuses mismatched operands and a short workspace by name") {
  const auto refusal = [](const Shape& input, const Shape& weights, Conv2dDescriptor options = {}) {
    return Status{depthwise_conv_2d_workspace<float>(input, weights, options).status()};
  };
  CHECK(refusal({1, 4, 4, 3}, {1, 3, 3, 6}).ok());
  CHECK(refusal({1, 4, 4, 3}, {1, 3, 3, 7}).axis == 3);
  CHECK(refusal({1, 4, 4, 3}, {2, 3, 3, 3}).axis == 0);
  CHECK(refusal({1, 4, 4, 0}, {1, 3, 3, 0}).subject == Subject::Channels);
  CHECK(refusal({4, 4, 3}, {1, 3, 3, 3}).error == Error::RankMismatch);
  CHECK(refusal({1, 4, 4, 3}, {1, 3, 3, 3}, {.dilation = {2, 1}}).subject == Subject::Filter);

  Random random{5};
  const Case<std::int8_t> test{random, {1, {4, 3}, {4, 3}, 8}};
  const auto bytes = *depthwise_conv_2d_workspace<std::int8_t>({1, 4, 4, 8}, {1, 3, 3, 8}, {});
  std::vector<Byte> memory(bytes - 1);
  const Status status = depthwise_conv_2d(test.input.tensor, test.weights.tensor, no_bias,
                                          test.output.tensor, {}, memory);
  CHECK(status.error == Error::TooSmall);
  CHECK(status.expected == static_cast<std::int64_t>(bytes));
}

}  // namespace
