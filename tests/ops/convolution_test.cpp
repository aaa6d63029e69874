/// \file
/// The filters in graphs: wherever their operands come from, and however their
/// weights are ordered, they give the definition's result.
#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/filter/conv_2d.hpp>
#include <windrow/ops/filter/depthwise_conv_2d.hpp>
#include <windrow/ops/filter/fully_connected.hpp>

#include "support/convolution_oracle.hpp"
#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;

constexpr Quantization input_steps{0.5F, -7};
constexpr Quantization output_steps{0.5F, 3};

template <typename T>
std::vector<T> random_values(test::Random& random, int count) {
  std::vector<T> values(static_cast<std::size_t>(count));
  for (T& value : values) value = static_cast<T>(random.between(-128, 127));
  return values;
}

/// With the weights and the bias each constant or given at run time, and repacked or not.
template <typename Op>
void check_int8_filter(const auto& naive, const Shape& input_shape, const Shape& weights_shape,
                       int filters) {
  test::Random random{1};
  const auto input = random_values<std::int8_t>(random, static_cast<int>(input_shape.size()));
  const auto weights = random_values<std::int8_t>(random, static_cast<int>(weights_shape.size()));
  const auto bias = random_values<std::int32_t>(random, filters);
  constexpr float scale = 0.003F;
  std::vector<std::int8_t> wanted;
  for (int at = 0; at < naive.output_size(); ++at) {
    const std::int32_t sum = naive.sum(input.data(), input_steps.zero_point, weights.data(), at) +
                             bias[static_cast<std::size_t>(at % filters)];
    wanted.push_back(static_cast<std::int8_t>(std::clamp<std::int64_t>(
        test::naive::Ratio{scale}.times(sum) + output_steps.zero_point, -128, 127)));
  }

  for (int choices = 0; choices < 8; ++choices) {
    CAPTURE(choices);
    GraphBuilder<> graph;
    std::vector<test::Blob> given{test::blob_of(input)};
    const auto operand = [&](bool constant, const auto& values, const TensorInfo& info) {
      if (constant) return graph.constant(TensorAccessor{values, info.shape}, info.quantization);
      given.push_back(test::blob_of(values));
      return graph.input(info);
    };
    const LayerId x = graph.input({DataType::Int8, input_shape, input_steps});
    const LayerId w =
        operand((choices & 1) != 0, weights, {DataType::Int8, weights_shape, {scale, 0}});
    const LayerId b = operand((choices & 2) != 0, bias, {DataType::Int32, {filters}});
    graph.output(graph.layer<Op>({x, w, b}, Conv2dDescriptor{Padding::same(), {2, 1}},
                                 {.quantization = output_steps}));
    const test::Loaded model{graph, {.repack_weights = (choices & 4) != 0}};
    CHECK(test::Running{model}(given).front() == test::blob_of(wanted));
  }
}

TEST_CASE("an int8 filter is the same with weights repacked, in place or given at run time") {
  const test::naive::Axis y{7, 3, 2, 1, 1, 1};
  const test::naive::Axis x{6, 3, 1, 1, 1, 1};
  check_int8_filter<ops::Conv2d>(test::naive::Convolution{1, y, x, 3, 19}, {1, 7, 6, 3},
                                 {19, 3, 3, 3}, 19);
  check_int8_filter<ops::DepthwiseConv2d>(test::naive::Depthwise{1, y, x, 19, 1}, {1, 7, 6, 19},
                                          {1, 3, 3, 19}, 19);
}

TEST_CASE("FULLY_CONNECTED takes its weights either way round, and needs no bias") {
  test::Random random{2};
  const test::naive::Convolution naive{6, {}, {}, 5, 9};
  const auto input = random_values<float>(random, naive.input_size());
  const auto weights = random_values<float>(random, naive.weights_size());
  std::vector<float> wanted;  // Small integers, so exact in any order.
  for (int at = 0; at < naive.output_size(); ++at)
    wanted.push_back(naive.sum(input.data(), 0.0F, weights.data(), at));

  for (const std::int32_t outputs_last : {0, 1}) {
    BoundedLayout layout{Shape{9, 5}};
    if (outputs_last != 0) {
      layout = {};
      layout.push_back(5, 1);
      layout.push_back(9, 5);
    }
    GraphBuilder<> graph;
    const LayerId x = graph.input({DataType::Float32, {2, 3, 5}});
    const LayerId w = graph.constant(TensorAccessor{weights.data(), layout});
    graph.output(graph.layer<ops::FullyConnected>(
        {x, w}, {.keep_axes = 1, .outputs_last = outputs_last}, {.shape = Shape{2, 3, 9}}));
    const test::Loaded model{graph, {.repack_weights = true}};
    CHECK(test::values_in<float>(test::Running{model}({test::blob_of(input)}).front()) == wanted);
  }
}

TEST_CASE("weights that the arithmetic would misread are refused by name") {
  const std::int8_t weights[4]{};
  const TensorAccessor square{+weights, Shape{2, 2}};
  const auto cause = [](const TensorInfo& input, const auto& add_weights) {
    GraphBuilder<> graph;
    const LayerId x = graph.input(input);
    graph.output(graph.layer<ops::FullyConnected>({x, add_weights(graph)}));
    const test::Loaded model{graph};
    return std::pair{model.status().error, model.status().subject};
  };
  const TensorInfo quantized{DataType::Int8, {1, 2}, input_steps};
  const auto with = [&](Quantization steps) {
    return [=](GraphBuilder<>& graph) { return graph.constant(square, steps); };
  };
  const auto along = [&](std::int32_t axis) {
    return [=](GraphBuilder<>& graph) {
      return graph.constant(square, std::vector{1.F, 2.F}, axis);
    };
  };
  CHECK(cause(quantized, along(0)).first == Error::None);
  CHECK(cause(quantized, along(1)) == std::pair{Error::Unsupported, Subject::PerChannelScales});
  CHECK(cause(quantized, with({1, 128})) == std::pair{Error::Unsupported, Subject::ZeroPoint});
  CHECK(cause(quantized, with({})) == std::pair{Error::NotQuantized, Subject::Weights});
  for (const TensorInfo& input :
       {TensorInfo{DataType::Float32, {1, 2}}, {DataType::Int16, {1, 2}, {1, 0}}})
    CHECK(cause(input, with({1, 5})) == std::pair{Error::Unsupported, Subject::ZeroPoint});
  CHECK(cause({DataType::Int32, {1, 2}}, with({1, 0})).first == Error::UnsupportedType);
}

}  // namespace
