/// \file
/// Every method of convolution, and the public calls over them, against the definition.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>
#include <windrow/kernels/conv_2d.hpp>
#include <windrow/kernels/fully_connected.hpp>

#include "support/convolution_oracle.hpp"
#include "support/filter_methods.hpp"
#include "support/guarded_buffer.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using test::GuardedBuffer;
using test::Random;

int between(Random& random, int low, int high) {
  return static_cast<int>(random.between(low, high));
}

test::naive::Axis random_axis(Random& random) {
  test::naive::Axis axis{.extent = between(random, 1, 9)};
  if (random.one_in(4)) return axis;
  axis.taps = between(random, 1, 4);
  axis.stride = between(random, 1, 3);
  axis.dilation = random.one_in(3) ? between(random, 2, 3) : 1;
  if (!random.one_in(3)) axis.before = between(random, 0, 4), axis.after = between(random, 0, 4);
  axis.extent -= std::min(axis.travel(), 0);
  return axis;
}

test::naive::Convolution random_geometry(Random& random) {
  test::naive::Convolution naive{between(random, 1, 2), random_axis(random), random_axis(random),
                                 between(random, 1, random.one_in(2) ? 4 : 40),
                                 between(random, 1, 36)};
  if (random.one_in(10))  // Fully connected.
    return {between(random, 1, 2), {}, {}, between(random, 1, 70), between(random, 1, 140)};
  if (random.one_in(20)) {  // Several strips.
    (random.one_in(2) ? naive.y : naive.x).extent += 130;
    naive.filters = between(random, 1, 3);
  }
  return naive;
}

/// Random operands between guard pages, and the results that they should give.
template <typename T>
struct Example {
  using Sum = detail::SumLane<T>;
  static constexpr bool is_float = std::is_same_v<T, float>;

  test::naive::Convolution naive;
  test::Against side;
  GuardedBuffer<T> input{naive.input_size(), side};
  GuardedBuffer<T> weights{naive.weights_size(), side};
  GuardedBuffer<Sum> bias{naive.filters, side};
  GuardedBuffer<T> output{naive.output_size(), side};
  Activation activation;
  bool has_bias;
  bool fully_connected = false;
  std::vector<float> scales;
  FilterQuantization quantization;
  std::vector<double> known;  ///< The results that have been worked out.

  Example(const test::naive::Convolution& geometry, Random& random)
      : naive{geometry},
        side{random.one_in(4) ? test::Against::Start : test::Against::End},
        activation{static_cast<Activation>(random.between(0, 3))},
        has_bias{!random.one_in(5)} {
    random.fill(input);
    random.fill(weights);
    if constexpr (is_float) {
      random.fill(bias);
      if (random.one_in(2))  // As after a ReLU.
        for (float& value : input) value = std::max(value, 0.0F);
    } else {
      if (random.one_in(10)) std::fill(weights.begin(), weights.end(), T{-128});
      for (Sum& term : bias) term = static_cast<Sum>(random.between(-9000, 9000));
      scales.resize(random.one_in(3) ? 1 : static_cast<std::size_t>(naive.filters));
      // Mostly such that results spread over int8; otherwise ratios from 0 to above 1.
      const bool wild = random.one_in(4);
      for (float& scale : scales)
        scale =
            std::ldexp(static_cast<float>(random.between(wild && scales.size() > 1 ? 0 : 8, 16)),
                       static_cast<int>(wild ? random.between(-38, -2) : -13));
      const auto zero_point = [&] {
        return random.pick<std::int32_t>({-128, 127, random.value<std::int8_t>()});
      };
      quantization = {{0.021F, zero_point()}, scales, {0.033F, zero_point()}};
    }
  }

  [[nodiscard]] Shape input_shape() const {
    return {naive.batches, naive.y.extent, naive.x.extent, naive.channels};
  }
  [[nodiscard]] Shape weights_shape() const {
    return {naive.filters, naive.y.taps, naive.x.taps, naive.channels};
  }
  [[nodiscard]] Shape output_shape() const {
    return {naive.batches, naive.y.positions(), naive.x.positions(), naive.filters};
  }
  [[nodiscard]] Conv2dDescriptor descriptor() const {
    const auto& [batches, y, x, channels, filters] = naive;
    return {{y.before, y.after, x.before, x.after},
            {y.stride, x.stride},
            {y.dilation, x.dilation},
            activation};
  }

  [[nodiscard]] double wanted(int at) const {
    constexpr float lows[]{-1e6F, 0, -1, 0};
    constexpr float highs[]{1e6F, 1e6F, 1, 6};
    const float low = lows[static_cast<int>(activation)];
    const float high = highs[static_cast<int>(activation)];
    const int filter = at % naive.filters;
    using Wide = std::conditional_t<is_float, double, std::int64_t>;
    const Wide sum =
        naive.sum<Wide>(input.data(), quantization.input.zero_point, weights.data(), at) +
        (has_bias ? bias[filter] : 0);
    if constexpr (is_float) {
      return std::clamp<double>(sum, low, high);
    } else {
      const float scale = scales[static_cast<std::size_t>(filter) % scales.size()];
      const double product = fully_connected && scales.size() == 1
                                 ? quantization.input.scale * scale
                                 : double{quantization.input.scale} * scale;
      const float step = quantization.output.scale;
      const auto steps =
          std::clamp<std::int64_t>(test::naive::Ratio{product / step}.times(sum),
                                   std::lround(low / step), std::lround(high / step));
      return std::clamp(static_cast<double>(steps + quantization.output.zero_point), -128., 127.);
    }
  }

  /// The first wrong element, or -1. Leaves the output wrong for the next use.
  int first_error() {
    const double tolerance = is_float ? 2e-3 : 0;
    for (int at = 0; at < output.size(); ++at) {
      if (at == std::ssize(known)) known.push_back(wanted(at));
      if (!(std::abs(output[at] - known[static_cast<std::size_t>(at)]) <= tolerance)) return at;
      output[at] = output[at] > 0 ? T{-99} : T{99};
    }
    return -1;
  }
};

/// Such as networks have: wide enough for whole tiles and panels, and for Winograd's method.
test::naive::Convolution typical_geometry(Random& random) {
  const int taps = random.pick({1, 3, 3});
  const auto axis = [&] {
    return test::naive::Axis{between(random, 6, 16),      taps, 1, 1, between(random, 0, taps / 2),
                             between(random, 0, taps - 1)};
  };
  return {between(random, 1, 2), axis(), axis(), between(random, 16, 19),
          random.one_in(taps * taps) ? between(random, 40, 150) : between(random, 16, 20)};
}

TEST_CASE_TEMPLATE("each method gives the definition's result, however its work is split", T, float,
                   std::int8_t) {
  Random random{1};
  test::MethodTrials trials{detail::convolution_methods<T>};
  // How often a method applies depends on the back end.
  for (int round = 0; round < (trials.fewest_runs() < 3 ? 1000 : 300); ++round) {
    CAPTURE(round);
    Example<T> example{round % 10 == 0 ? typical_geometry(random) : random_geometry(random),
                       random};
    const auto layer =
        detail::conv_2d_layer(example.input_shape(), example.weights_shape(), example.descriptor());
    REQUIRE(layer.ok());
    REQUIRE(layer->output == example.output_shape());
    trials.run(test::filter_layer<T>(layer->problem, example.activation, example.quantization),
               detail::FilterOperands<T>{example.input.data(), example.weights.data(),
                                         example.has_bias ? example.bias.data() : nullptr, nullptr,
                                         example.output.data()},
               random, [&] { REQUIRE(example.first_error() == -1); });
  }
  CHECK(trials.fewest_runs() >= 3);
}

/// A recipe's result, from weights that are ordinary numbers as int8 or float.
template <typename Recipe>
constexpr auto packed_by(const Recipe& recipe) {
  std::array<Byte, 3000> weights{};
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = static_cast<Byte>(i % 4 == 3 ? 62 + i % 3 : i % 251 + 1);
  std::array<Byte, 5000> packed{};
  recipe.fill({weights.data(), nullptr, nullptr}, packed.data(), {0, recipe.size().units});
  return packed;
}

TEST_CASE_TEMPLATE("the compiler packs weights as the run time does", T, float, std::int8_t) {
  if constexpr (detail::is_application_core) {
    using Steps = detail::TileDot<T>;
    constexpr detail::PackedWeights<T, Steps> packing{detail::Panels<Steps>::of(19), 2, 19};
    constexpr auto in_the_compiler = packed_by(packing);
    auto at_run_time = packing;
    CHECK(packed_by(at_run_time) == in_the_compiler);
  }
}

TEST_CASE("the compiler sums a filter's weights as the run time does") {
  // At so small a scale, the sum of their magnitudes matters too.
  constexpr detail::FilterTable table{{{1, 1, 0x1p-20F, 0}, {-128, 127}, 77}, 2, 1100, 4};
  constexpr auto in_the_compiler = packed_by(table);
  auto at_run_time = table;
  CHECK(packed_by(at_run_time) == in_the_compiler);
}

TEST_CASE("the compiler transforms Winograd's weights as the run time does") {
  constexpr detail::WinogradWeights<4> packing{{19, 2}, 1};
  constexpr auto in_the_compiler = packed_by(packing);
  auto at_run_time = packing;
  CHECK(packed_by(at_run_time) == in_the_compiler);
}

TEST_CASE_TEMPLATE("conv_2d works on threads in the workspace that it asks for, and in no less", T,
                   float, std::int8_t) {
  Random random{2};
  Index most_parts = 1;
  auto backwards = [&](Index count, Task task) {
    most_parts = std::max(most_parts, count);
    while (count-- > 0) task(count);
  };
  for (int round = 0; round < 20; ++round) {
    CAPTURE(round);
    const test::naive::Axis large{20, 3, 1, 1, 1, 1};
    Example<T> example{
        round == 0 ? test::naive::Convolution{1, large, large, 16, 40} : random_geometry(random),
        random};
    example.has_bias = true;
    const auto bytes = static_cast<Index>(*conv_2d_workspace<T>(
        example.input_shape(), example.weights_shape(), example.descriptor(), 3));
    const auto call = [&](Index size) {
      const GuardedBuffer<Byte> workspace{size + 1};
      return conv_2d(TensorAccessor{example.input.data(), example.input_shape()},
                     TensorAccessor{example.weights.data(), example.weights_shape()},
                     TensorAccessor{example.bias.data(), Shape{example.naive.filters}},
                     TensorAccessor{example.output.data(), example.output_shape()},
                     example.descriptor(), {workspace.data(), workspace.end() - 1},
                     example.quantization, Scheduler{backwards, 3});
    };
    REQUIRE(call(bytes).ok());
    REQUIRE(example.first_error() == -1);
    if (bytes > 0) CHECK(call(bytes - 1).expected == bytes);
  }
  CHECK(most_parts == 3);
}

TEST_CASE_TEMPLATE("fully_connected multiplies rows, and can keep the leading axes", T, float,
                   std::int8_t) {
  Random random{3};
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    const int rows = random.pick({1, 2, 20});
    const int depth = between(random, 1, 200);
    const int filters = between(random, 1, 40);
    Example<T> example{{rows, {}, {}, depth, filters}, random};
    example.fully_connected = true;
    example.has_bias = false;
    const Shape input{rows, 1, depth};
    const Shape weights{filters, depth};
    const Shape output = random.one_in(2) ? Shape{rows, filters} : Shape{rows, 1, filters};
    std::vector<Byte> workspace(*fully_connected_workspace<T>(input, weights));
    REQUIRE(fully_connected(TensorAccessor{example.input.data(), input},
                            TensorAccessor{example.weights.data(), weights}, no_bias,
                            TensorAccessor{example.output.data(), output}, example.activation,
                            workspace, example.quantization)
                .ok());
    REQUIRE(example.first_error() == -1);
  }
}

TEST_CASE("an infinite weight or a NaN input reaches only the results that it belongs to") {
  for (const Index rows : {2, 20}) {
    constexpr Index depth = 11;
    std::vector<float> input(static_cast<std::size_t>(rows * depth), 1);
    std::vector<float> weights(3 * depth, 1);
    std::vector<float> output(static_cast<std::size_t>(rows * 3));
    weights[depth] = std::numeric_limits<float>::infinity();
    input[depth] = std::numeric_limits<float>::quiet_NaN();
    std::vector<Byte> workspace(*fully_connected_workspace<float>({rows, depth}, {3, depth}));
    REQUIRE(fully_connected(TensorAccessor{input.data(), Shape{rows, depth}},
                            TensorAccessor{weights.data(), Shape{3, depth}}, no_bias,
                            TensorAccessor{output.data(), Shape{rows, 3}}, Activation::Relu,
                            workspace)
                .ok());
    CHECK(output[0] == depth);
    CHECK(std::isinf(output[1]));
    CHECK(output[2] == depth);
    CHECK(std::isnan(output[3]));
  }
}

TEST_CASE("an image without channels gives the bias, and one without rows gives nothing") {
  float bias[]{2, -3};
  float output[4]{};
  const auto call = [&](const Shape& input, const Shape& result) {
    Byte workspace[1024];
    return conv_2d(TensorAccessor{+bias, input}, TensorAccessor{+bias, Shape{2, 3, 3, 0}},
                   TensorAccessor{+bias, Shape{2}}, TensorAccessor{+output, result},
                   {.padding = Padding::same()}, workspace);
  };
  CHECK(call({1, 0, 2, 0}, {1, 0, 2, 2}).ok());
  CHECK(output[0] == 0);
  CHECK(call({1, 1, 2, 0}, {1, 1, 2, 2}).ok());
  CHECK(std::vector(output, output + 4) == std::vector<float>{2, -3, 2, -3});
}

TEST_CASE("conv_2d names what is wrong with its arguments") {
  struct Arguments {
    Shape input{1, 4, 4, 2};
    Shape weights{3, 3, 3, 2};
    Shape bias{3};
    Shape output{1, 2, 2, 3};
    Index output_offset = 128;
    Index workspace_offset = 256;
    Conv2dDescriptor descriptor;
    std::vector<float> scales{1, 1, 1};
    Quantization result{1, 0};
  };
  using Cause = std::pair<Error, Subject>;
  const auto cause = [](void (*change)(Arguments&)) {
    Arguments given;
    change(given);
    std::int8_t memory[2048]{};
    std::int32_t bias[4]{};
    const Status status =
        conv_2d(TensorAccessor{+memory, given.input}, TensorAccessor{memory + 32, given.weights},
                TensorAccessor{+bias, given.bias},
                TensorAccessor{memory + given.output_offset, given.output}, given.descriptor,
                {reinterpret_cast<Byte*>(memory) + given.workspace_offset, 1024},
                {{1, 0}, given.scales, given.result});
    return Cause{status.error, status.subject};
  };
  constexpr std::int32_t huge = std::numeric_limits<std::int32_t>::max();
  const std::pair<void (*)(Arguments&), Cause> cases[]{
      {[](Arguments&) {}, {}},
      {[](Arguments& a) {
         a.input = {4, 4, 2};
       },
       {Error::RankMismatch, Subject::Input}},
      {[](Arguments& a) { a.input[3] = 1; }, {Error::ExtentMismatch, Subject::Channels}},
      {[](Arguments& a) { a.input[1] = 2; }, {Error::TooLarge, Subject::Filter}},
      {[](Arguments& a) { a.weights[1] = 0; }, {Error::NotPositive, Subject::Filter}},
      {[](Arguments& a) { a.bias = {2}; }, {Error::ExtentMismatch, Subject::Bias}},
      {[](Arguments& a) { a.output[2] = 3; }, {Error::ExtentMismatch, Subject::Output}},
      {[](Arguments& a) { a.output_offset = 8; }, {Error::Overlap, Subject::Input}},
      {[](Arguments& a) { a.workspace_offset = 130; }, {Error::Overlap, Subject::Scratch}},
      {[](Arguments& a) { a.descriptor.stride.width = 0; }, {Error::NotPositive, Subject::Stride}},
      {[](Arguments& a) { a.descriptor.padding.top = -1; }, {Error::OutOfRange, Subject::Padding}},
      {[](Arguments& a) {
         a.descriptor.padding = {huge, huge, huge, huge};
       },
       {Error::TooLarge, sizeof(Index) > 4 ? Subject::Shape : Subject::Padding}},
      {[](Arguments& a) { a.scales = {}; }, {Error::NotQuantized, Subject::Weights}},
      {[](Arguments& a) { a.scales.pop_back(); },
       {Error::CountMismatch, Subject::PerChannelScales}},
      {[](Arguments& a) { a.scales[1] = -1; }, {Error::BadScale, Subject::Weights}},
      {[](Arguments& a) { a.result.scale = 1e-12F; }, {Error::BadScale, Subject::Output}},
      {[](Arguments& a) { a.result.zero_point = 128; }, {Error::OutOfRange, Subject::ZeroPoint}},
  };
  for (std::size_t i = 0; i < std::size(cases); ++i) {
    CAPTURE(i);
    CHECK(cause(cases[i].first) == cases[i].second);
  }
}

}  // namespace
