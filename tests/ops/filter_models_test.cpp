/// \file
/// What a model gets from the filters besides their arithmetic: the compiler's plans, absorbed
/// producers, chosen features, and pools of every type.
#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/ops/filter/all.hpp>
#include <windrow/ops/pool/all.hpp>

#include "support/layer_oracles.hpp"
#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using Graph = GraphBuilder<28, 2048>;

/// Small numbers of both signs.
template <typename T>
struct Pattern {
  T values[200]{};

  constexpr explicit Pattern(int offset = 0) {
    for (int i = 0; T & value : values) value = static_cast<T>(++i * 7 % 15 - 7 + Index{offset});
  }
  [[nodiscard]] constexpr auto as(const Shape& shape) const {
    return TensorAccessor{&values[0], BoundedLayout{shape}};
  }
};

constexpr Quantization weight_steps{0.125F, 0};
constexpr Conv2dDescriptor same{Padding::same()};

/// Each of the methods, ends and recipes that plain int8 lacks, in a row.
constexpr Graph every_kind = [] {
  constexpr Pattern<std::int8_t> bytes;
  constexpr Pattern<std::int64_t> bias;
  constexpr float scales[]{0.1F, 0.2F, 0.05F, 0.15F};
  constexpr std::int32_t larger[]{1, 6, 8, 4};
  Graph graph;
  const auto as = [&](LayerId x, DataType type, Quantization steps) {
    return graph.layer<ops::Quantize>({x}, {.type = type, .quantization = steps});
  };
  LayerId x = graph.input({DataType::Float32, {1, 3, 4, 4}});
  x = graph.layer<ops::Conv2d>({x, graph.constant(bytes.as({4, 3, 3, 2}), scales, 0)}, same);
  x = as(x, DataType::Int16, {0.01F, 0});
  x = graph.layer<ops::DepthwiseConv2d>(
      {x, graph.int4_constant(bytes.as({1, 3, 3, 4}), scales, 3), graph.constant(bias.as({4}))},
      same);
  x = graph.layer<ops::TransposeConv>(
      {graph.constant(TensorAccessor{&larger[0], Shape{4}}),
       graph.constant(bytes.as({4, 3, 3, 4}), scales, 0), x, graph.constant(bias.as({4}))},
      {Padding::same(), {2, 2}});
  x = as(x, DataType::UInt8, {2, 120});
  x = graph.layer<ops::Conv2d>(
      {x, graph.constant(Pattern<Byte>{100}.as({5, 2, 2, 4}), {0.125F, 100})}, {},
      {.quantization = Quantization{4, 128}});
  x = as(x, DataType::Int8, {4, 3});
  graph.output(graph.layer<ops::BatchMatmul>({x, x}, {.transposes_b = 1},
                                             {.quantization = Quantization{4000, 0}}));
  return graph;
}();

TEST_CASE("the compiler plans every kind of filter as the loader does") {
  std::vector<float> image(3 * 4 * 4);
  test::Random{1}.fill(image);
  const test::Loaded loaded{every_kind};
  const auto wanted =
      test::values_in<std::int8_t>(test::Running{loaded}({test::blob_of(image)})[0]);
  CHECK(std::ranges::count(wanted, wanted[0]) < std::ssize(wanted) / 2);

  using Compiled = StaticModel<every_kind>;
  std::vector<std::int8_t> got(wanted.size());
  Compiled{}(Compiled::Input<0>{image.data()}, Compiled::Output<0>{got.data()});
  CHECK(got == wanted);
}

Index step_count(const test::Loaded& model) { return model->internals().plan->steps.size; }

TEST_CASE("a convolution does the PAD before it, if that is a border of zeros around the image") {
  const Pattern<std::int8_t> bytes;
  const auto absorbs = [&](const std::vector<std::int32_t>& amounts, bool depthwise, Padding own) {
    Graph graph;
    LayerId x = graph.input({DataType::Int8, {1, 5, 6, 3}, {0.5F, -9}});
    x = graph.layer<ops::Pad>({x, graph.constant(TensorAccessor{amounts, Shape{4, 2}})});
    const LayerId w = graph.constant(bytes.as({1, 3, 3, 3 + amounts[7]}), weight_steps);
    const Conv2dDescriptor window{own, {2, 1}};
    const LayerOptions result{.quantization = Quantization{2, 1}};
    graph.output(depthwise ? graph.layer<ops::DepthwiseConv2d>({x, w}, window, result)
                           : graph.layer<ops::Conv2d>({x, w}, window, result));
    test::Blob image(5 * 6 * 3);
    test::Random{2}.fill(image);
    const test::Loaded plain{graph, {.optimize = false}};
    const test::Loaded fused{graph};
    CHECK(test::Running{fused}({image}) == test::Running{plain}({image}));
    CHECK(step_count(plain) > 1);
    return step_count(fused) == 1;
  };
  for (const bool depthwise : {false, true}) {
    CHECK(absorbs({0, 0, 1, 2, 3, 0, 0, 0}, depthwise, {}));
    CHECK(!absorbs({0, 0, 1, 2, 3, 0, 0, 1}, depthwise, {}));
    CHECK(!absorbs({0, 1, 1, 2, 3, 0, 0, 0}, depthwise, {}));
    CHECK(!absorbs({0, 0, 1, 2, 3, 0, 0, 0}, depthwise, Padding::same()));
  }
}

TEST_CASE("float16 weights are packed without a copy as floats") {
  constexpr Index filters = 70;
  constexpr Index depth = 37;
  test::Random random{3};
  std::vector<Float16> halves;
  std::vector<float> floats;
  for (Index i = 0; i < filters * depth; ++i) {
    const auto fraction = random.between(0, 1023);
    halves.push_back(static_cast<Float16>((i % 2 == 0 ? 0x3C00 : 0xC000) + fraction));
    floats.push_back((i % 2 == 0 ? 1.0F : -2.0F) * (1 + static_cast<float>(fraction) / 1024));
  }
  for (const Index rows : {1, 9}) {
    std::vector<float> input(static_cast<std::size_t>(rows * depth));
    random.fill(input);
    const auto run = [&](const auto& weights) {
      GraphBuilder<4, 16384> graph;
      const LayerId x = graph.input({DataType::Float32, {rows, depth}});
      LayerId w = graph.constant(TensorAccessor{weights, Shape{filters, depth}});
      if (sizeof weights[0] == 2)
        w = graph.layer<ops::Dequantize>({w}, {.type = DataType::Float32});
      graph.output(graph.layer<ops::FullyConnected>({x, w}));
      const test::Loaded model{graph, {.repack_weights = true}};
      return std::pair{test::Running{model}({test::blob_of(input)}),
                       model->internals().plan->derived.size};
    };
    const auto [from_halves, half_bytes] = run(halves);
    const auto [from_floats, float_bytes] = run(floats);
    CHECK(from_halves == from_floats);
    // Where nothing is packed, the floats are all that is kept.
    CHECK(half_bytes < std::max(float_bytes, 4 * filters * depth) + 64);
  }
}

TEST_CASE("a set has only the features that it names") {
  const Pattern<std::int8_t> bytes;
  Graph graph;
  const LayerId x = graph.input({DataType::Int8, {1, 2, 2, 4}, {1, 0}});
  graph.output(graph.layer<ops::Conv2d>({x, graph.constant(bytes.as({2, 1, 1, 2}), weight_steps)}));
  constexpr TypeSet int8 = types<std::int8_t>;
  const test::Loaded plain{graph, {}, operators_for<int8, ops::Conv2d>};
  CHECK(test::contains(plain.message(), "(CONV_2D): grouped convolution"));
  REQUIRE_OK(
      test::Loaded{graph, {}, operators_for<int8 | features::grouped_convolution, ops::Conv2d>});
}

/// Of windows of 2 x 3 at stride 2, which overhang an image of 3 x 5.
template <typename Op, typename T>
void check_pool(const auto& combine) {
  for (const Index channels : {3, 70}) {
    std::vector<T> image(static_cast<std::size_t>(3 * 5 * channels));
    test::Random{4}.fill(image);
    const Quantization steps{std::is_integral_v<T> ? 0.3F : 0};
    Graph graph;
    const LayerId x = graph.input({data_type_of<T>, {1, 3, 5, channels}, steps});
    const Quantization nearly{steps.scale * (1 + 0x1p-23F)};
    graph.output(graph.layer<Op>({x}, Pool2dDescriptor{{2, 3}, Padding::same(), {2, 2}},
                                 {.quantization = nearly}));
    const test::Loaded model{graph};
    const auto got = test::values_in<T>(test::Running{model}({test::blob_of(image)})[0]);
    REQUIRE(std::ssize(got) == 2 * 3 * channels);
    for (int at = 0; const T result : got) {
      const auto pixel = static_cast<int>(at / channels);
      std::vector<double> window;
      test::naive::for_each_tap(
          {3, 2, 2, 1, 0, 1}, {5, 3, 2, 1, 1, 1}, pixel / 3, pixel % 3,
          [&](int under, int /*tap*/) {
            window.push_back(image[static_cast<std::size_t>(under * channels + at % channels)]);
          });
      REQUIRE(std::abs(static_cast<double>(result) - combine(window)) < 1e-5);
      ++at;
    }
  }
}

TEST_CASE("pools of uint8 and int16 and the L2 pool, with a scale that is one bit off") {
  const auto mean_power = [](const std::vector<double>& window, int power) {
    double sum = 0;
    for (const double value : window) sum += std::pow(value, power);
    return sum / static_cast<double>(window.size());
  };
  const auto average = [&](const auto& window) { return std::round(mean_power(window, 1)); };
  const auto peak = [](const auto& window) { return std::ranges::max(window); };
  check_pool<ops::AveragePool2d, std::uint8_t>(average);
  check_pool<ops::AveragePool2d, std::int16_t>(average);
  check_pool<ops::MaxPool2d, std::uint8_t>(peak);
  check_pool<ops::MaxPool2d, std::int16_t>(peak);
  check_pool<ops::L2Pool2d, float>(
      [&](const auto& window) { return std::sqrt(mean_power(window, 2)); });
}

TEST_CASE("16x8 sums may pass 32 bits, even in one plane of bytes") {
  for (const Index depth : {600, 70000}) {
    const std::vector<std::int8_t> weights(static_cast<std::size_t>(depth), -128);
    const auto graph = std::make_unique<GraphBuilder<3, 80000>>();
    const LayerId x = graph->input({DataType::Int16, {1, depth}, {1, 0}});
    graph->output(graph->layer<ops::FullyConnected>(
        {x, graph->constant(TensorAccessor{weights, Shape{1, depth}}, {1, 0})}, {},
        {.quantization = Quantization{0x1p24F, 0}}));
    const test::Loaded model{*graph, {.repack_weights = true}};
    const std::vector<std::int16_t> row(weights.size(), 32767);
    CHECK(test::values_in<std::int16_t>(test::Running{model}({test::blob_of(row)})[0])[0] ==
          std::lround(-0x1p-17 * 32767 * static_cast<double>(depth)));
  }
}

}  // namespace
