// DEPTHWISE_CONV_2D, the pools, MEAN and SOFTMAX as steps of a graph. tests/kernels/ checks their
// arithmetic.
#include <vector>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/kernels/depthwise_conv_2d.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using Builder = GraphBuilder<10, 1536>;

constexpr Index channels = 10;
constexpr Quantization pixels{0.05F, -7};
constexpr Quantization filtered{0.2F, -100};
constexpr Quantization averaged{0.1F, 3};
constexpr Conv2dDescriptor filter{.padding = Padding::same(), .activation = Activation::Relu};
constexpr Pool2dDescriptor pool{.size = {2, 2}, .stride = {2, 1}};
constexpr MeanDescriptor rows{{1}};

struct Weights {
  std::int8_t taps[3 * 2 * channels]{};
  std::int32_t bias[channels]{};
  float scales[channels]{};

  constexpr Weights() {
    for (int i = 0; std::int8_t & tap : taps) tap = static_cast<std::int8_t>(++i * 73);
    for (int i = 0; i < channels; ++i)
      bias[i] = 300 * i, scales[i] = 0.002F * static_cast<float>(i + 1);
  }
};
constexpr Weights weights;
constexpr TensorAccessor<const std::int8_t, Extents<1, 3, 2, channels>> taps{weights.taps};
constexpr TensorAccessor<const std::int32_t, Extents<channels>> bias{weights.bias};

/// From an NCHW image, so that the first reader gets a view.
constexpr Builder classifier = [] {
  Builder graph;
  LayerId x = graph.input({DataType::Int8, {1, channels, 8, 5}, pixels});
  x = graph.layer<ops::Transpose>({x}, {{0, 2, 3, 1}});
  x = graph.layer<ops::DepthwiseConv2d>(
      {x, graph.constant(taps, weights.scales, 3), graph.constant(bias)}, filter,
      {.quantization = filtered});
  x = graph.layer<ops::MaxPool2d>({x}, pool);
  x = graph.layer<ops::AveragePool2d>({x}, pool);
  x = graph.layer<ops::Mean>({x}, rows, {.quantization = averaged});
  graph.output(graph.layer<ops::Softmax>({x}, {}, {.quantization = softmax_quantization}));
  return graph;
}();

TEST_CASE("a graph of the layers equals their kernels, loaded at run time or by the compiler") {
  test::Random random{1};
  std::vector<std::int8_t> planes(channels * 8 * 5);
  random.fill(planes);
  Tensor<std::int8_t, 1, 8, 5, channels> image;
  for (Index at = 0; const std::int8_t value : planes)
    image.data()[at % 40 * channels + at / 40] = value, ++at;

  Tensor<std::int8_t, 1, 8, 5, channels> features;
  Tensor<std::int8_t, 1, 4, 4, channels> peaks;
  Tensor<std::int8_t, 1, 2, 3, channels> averages;
  Tensor<std::int8_t, 1, 3, channels> scores;
  Byte workspace[4096];
  REQUIRE_OK(depthwise_conv_2d(image, taps, bias, features, filter, workspace,
                               {pixels, weights.scales, filtered}));
  REQUIRE_OK(max_pool_2d(features, peaks, pool));
  REQUIRE_OK(average_pool_2d(peaks, averages, pool));
  REQUIRE_OK(mean(averages, scores, rows, filtered, averaged));
  REQUIRE_OK(softmax(scores, scores, {}, averaged));
  const std::vector expected(scores.data(), scores.data() + 3 * channels);

  const test::Loaded model{classifier};
  CHECK(test::Running{model}({test::blob_of(planes)})[0] == test::blob_of(expected));

  StaticModel<classifier> compiled;
  Tensor<std::int8_t, 1, 3, channels> result;
  compiled(TensorAccessor<const std::int8_t, Extents<1, channels, 8, 5>>{planes.data()}, result);
  CHECK(std::vector(result.data(), result.data() + 3 * channels) == expected);
}

TEST_CASE("an int8 depthwise convolution takes its bias anew on each run, if it is an input") {
  Builder graph;
  const LayerId x = graph.input({DataType::Int8, {1, 2, 2, channels}, pixels});
  const LayerId offsets = graph.input({DataType::Int32, {channels}});
  graph.output(graph.layer<ops::DepthwiseConv2d>(
      {x, graph.constant(taps, weights.scales, 3), offsets}, filter, {.quantization = filtered}));
  const test::Loaded model{graph};
  test::Running running{model};

  test::Random random{2};
  std::vector<std::int8_t> image(4 * channels);
  std::vector<std::int8_t> expected(4 * channels);
  std::vector<std::int32_t> biases(channels);
  const Shape shape{1, 2, 2, channels};
  for (int run = 0; run < 2; ++run) {
    random.fill(image);
    for (std::int32_t& value : biases) value = random.value<std::int16_t>();
    Byte workspace[4096];
    REQUIRE_OK(depthwise_conv_2d(TensorAccessor{image, shape}, taps, TensorAccessor{biases},
                                 TensorAccessor{expected, shape}, filter, workspace,
                                 {pixels, weights.scales, filtered}));
    CHECK(running({test::blob_of(image), test::blob_of(biases)})[0] == test::blob_of(expected));
  }
}

/// Why a graph of one layer on an int8 image is refused.
std::string refusal(const auto& add_layer) {
  Builder graph;
  graph.output(add_layer(graph, graph.input({DataType::Int8, {1, 4, 4, channels}, pixels})));
  return test::Loaded{graph}.message();
}

TEST_CASE("the layers refuse what they would misread, by name") {
  using test::contains;
  CHECK(contains(refusal([](Builder& graph, LayerId x) {
                   return graph.layer<ops::MaxPool2d>({x}, pool, {.quantization = filtered});
                 }),
                 "(MAX_POOL_2D): output"));
  CHECK(contains(refusal([](Builder& graph, LayerId x) { return graph.layer<ops::Softmax>({x}); }),
                 "(SOFTMAX): output"));
  CHECK(contains(refusal([](Builder& graph, LayerId x) {
                   return graph.layer<ops::Mean>({x}, rows, {.type = DataType::Float32});
                 }),
                 "expected int8, got float32"));
  CHECK(contains(refusal([](Builder& graph, LayerId x) {
                   return graph.layer<ops::DepthwiseConv2d>(
                       {x, graph.constant(taps, std::span{weights.scales, 3}, 1)});
                 }),
                 "per-channel scales"));
}

}  // namespace
