// LSTM and SVDF against their definitions in double, over several runs.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/recurrent/all.hpp>

#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Reals = std::vector<double>;
using Builder = GraphBuilder<20, 1 << 16>;

/// Makes tensors whose stored values stand for their real ones exactly.
struct Layer {
  std::unique_ptr<Builder> graph = std::make_unique<Builder>();
  Random random{1};

  static TensorInfo info(DataType type, const Shape& shape, Quantization quantization) {
    const bool is_plain = type == DataType::Float32 || size_of(type) > 2;
    return {type, shape, is_plain ? Quantization{} : quantization};
  }

  /// Up to 100 steps either way.
  Reals noise(Index count, double step) {
    Reals values(static_cast<std::size_t>(count));
    for (double& value : values) value = step * static_cast<double>(random.between(-100, 100));
    return values;
  }

  template <typename T>
  static std::vector<T> stored(const Reals& values, Quantization quantization) {
    std::vector<T> all;
    for (const double value : values)
      all.push_back(static_cast<T>(
          std::is_integral_v<T> ? value / quantization.scale + quantization.zero_point : value));
    return all;
  }

  template <typename T>
  LayerId constant(const Reals& values, const Shape& shape, float scale) {
    const std::vector<T> all = stored<T>(values, {scale, 0});
    return graph->constant(TensorAccessor{all.data(), shape},
                           info(data_type_of<T>, shape, {scale, 0}).quantization);
  }

  template <typename T>
  static double worst_error(const Blob& result, const Reals& expected, Quantization quantization) {
    const std::vector<T> values = values_in<T>(result);
    REQUIRE(values.size() == expected.size());
    double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      double real = values[i];
      if (std::is_integral_v<T>) real = (real - quantization.zero_point) * quantization.scale;
      if (!(std::abs(real - expected[i]) <= worst)) worst = std::abs(real - expected[i]);
    }
    return worst;
  }
};

double dot(const Reals& a, Index a_row, const Reals& b, Index b_row, Index length) {
  const auto first = a.begin() + a_row * length;
  return std::inner_product(first, first + length, b.begin() + b_row * length, 0.0);
}

double& at(Reals& values, Index index) { return values[static_cast<std::size_t>(index)]; }

struct PlainLstm {
  Index batch, time, depth, units;
  LstmDescriptor options;
  Reals weights[4]{}, feedback[4]{}, bias[4]{};
  Reals h = Reals(static_cast<std::size_t>(batch * units));
  Reals c = h;

  Reals operator()(const Reals& x) {
    const auto sigmoid = [](double z) { return 1 / (1 + std::exp(-z)); };
    Reals y(static_cast<std::size_t>(batch * time * units));
    for (Index t = 0; t < time; ++t) {
      const Reals old = h;
      for (Index i = 0; i < batch * units; ++i) {
        const Index row = options.time_major != 0 ? t * batch + i / units : i / units * time + t;
        const Index unit = i % units;
        const auto z = [&](int gate) {
          return dot(weights[gate], unit, x, row, depth) +
                 dot(feedback[gate], unit, old, i / units, units) + at(bias[gate], unit);
        };
        double& cell = at(c, i) = sigmoid(z(1)) * at(c, i) + sigmoid(z(0)) * std::tanh(z(2));
        if (options.cell_clip > 0)
          cell = std::clamp<double>(cell, -options.cell_clip, options.cell_clip);
        at(y, row * units + unit) = at(h, i) = sigmoid(z(3)) * std::tanh(cell);
      }
    }
    return y;
  }
};

template <typename T, typename Weight, typename Bias, typename Carry>
void check_lstm(double tolerance) {
  constexpr bool is_wide = sizeof(T) == 2;
  constexpr Quantization in{is_wide ? 0x1p-14F : 0x1p-6F, is_wide ? 0 : -9};
  constexpr Quantization out{is_wide ? 0x1p-15F : 0x1p-7F, is_wide ? 0 : 2};
  constexpr float weight_scale = 0x1p-9F;
  for (PlainLstm plain : {PlainLstm{1, 1, 1, 1, {}}, PlainLstm{2, 3, 37, 19, {0.25F, 0, 1}},
                          PlainLstm{3, 2, 6, 32, {0, 1, 0}}}) {
    CAPTURE(plain.units);
    Layer layer;
    Builder& graph = *layer.graph;
    const Shape shape = plain.options.time_major != 0 ? Shape{plain.time, plain.batch, plain.depth}
                                                      : Shape{plain.batch, plain.time, plain.depth};
    const Index units = plain.units;
    const LayerId x = graph.input(Layer::info(data_type_of<T>, shape, in));
    LayerId w[4], r[4], b[4];
    for (int gate = 0; gate < 4; ++gate) {
      plain.weights[gate] = layer.noise(units * plain.depth, weight_scale);
      plain.feedback[gate] = layer.noise(units * units, weight_scale);
      plain.bias[gate] = layer.noise(units, 0x1p-6);
      w[gate] = layer.constant<Weight>(plain.weights[gate], {units, plain.depth}, weight_scale);
      r[gate] = layer.constant<Weight>(plain.feedback[gate], {units, units}, weight_scale);
      b[gate] = layer.constant<Bias>(plain.bias[gate], {units}, weight_scale * in.scale);
    }
    const TensorInfo hidden = Layer::info(data_type_of<T>, {plain.batch, units}, out);
    const LayerId h = graph.variable(hidden);
    const LayerId c = graph.variable(Layer::info(data_type_of<Carry>, hidden.shape, {0x1p-11F, 0}));
    graph.output(graph.layer<ops::UnidirectionalSequenceLstm>(
        {x,  w[0], w[1], w[2], w[3], r[0], r[1], r[2], r[3], {},
         {}, {},   b[0], b[1], b[2], b[3], {},   {},   h,    c},
        plain.options, {.quantization = hidden.quantization}));

    const Loaded models[]{Loaded{graph}, Loaded{graph, {.repack_weights = true}}};
    Running in_place{models[0]};
    Running packed{models[1]};
    for (int run = 0; run < 3; ++run) {
      const Reals input = layer.noise(shape.size(), 0x1p-6);
      const std::vector<Blob> inputs{blob_of(Layer::stored<T>(input, in))};
      const Reals expected = plain(input);
      const Blob results[]{in_place(inputs)[0], packed(inputs)[0]};
      for (const Blob& result : results)
        CHECK(Layer::worst_error<T>(result, expected, out) <= tolerance);
      if (std::is_integral_v<Weight>) CHECK(results[0] == results[1]);
    }
  }
}

TEST_CASE("an LSTM of each kind follows its definition, and keeps its state") {
  check_lstm<float, float, float, float>(1e-6);
  check_lstm<float, std::int8_t, float, float>(0.01);
  check_lstm<std::int8_t, std::int8_t, std::int32_t, std::int16_t>(0.008);
  check_lstm<std::int16_t, std::int8_t, std::int64_t, std::int16_t>(0.001);
}

TEST_CASE("the fixed-point curves are near the real ones at every int16") {
  std::vector<std::int32_t> all(65536);
  std::iota(all.begin(), all.end(), -32768);
  const auto worst_steps = [&](auto apply, int integer_bits, double (*real)(double)) {
    std::vector<std::int32_t> values = all;
    apply(values.data(), std::ssize(values), integer_bits);
    double worst = 0;
    for (std::size_t i = 0; i < all.size(); ++i)
      worst = std::max(worst,
                       std::abs(values[i] - 32768 * real(std::ldexp(all[i], integer_bits - 15))));
    return worst;
  };
  namespace q15 = detail::q15;
  CHECK(worst_steps(q15::apply<q15::Curve::Logistic>, 3,
                    [](double x) { return 1 / (1 + std::exp(-x)); }) < 8);
  for (const int integer_bits : {0, 3, 6})
    CHECK(worst_steps(q15::apply<q15::Curve::Tanh>, integer_bits,
                      [](double x) { return std::tanh(x); }) < 16);
}

template <typename T, typename State>
void check_svdf(Index filters, Index rank, bool repacks, double tolerance) {
  constexpr Index batch = 2, depth = 11, memory = 4;
  constexpr Quantization in{0x1p-7F, 5}, out{0x1p-5F, -3};
  constexpr Quantization kept =
      sizeof(State) == 1 ? Quantization{0x1p-6F, 1} : Quantization{0x1p-12F, 0};
  const Index units = filters / rank;
  Layer layer;
  Builder& graph = *layer.graph;
  const Reals features = layer.noise(filters * depth, 0x1p-8);
  const Reals taps = layer.noise(filters * memory, 0x1p-7);
  Reals bias = layer.noise(units, 0x1p-7);
  using Bias = std::conditional_t<std::is_integral_v<T>, std::int32_t, float>;
  graph.output(graph.layer<ops::Svdf>(
      {graph.input(Layer::info(data_type_of<T>, {batch, depth}, in)),
       layer.constant<T>(features, {filters, depth}, 0x1p-8F),
       layer.constant<State>(taps, {filters, memory}, 0x1p-7F),
       layer.constant<Bias>(bias, {units}, 0x1p-7F * kept.scale),
       graph.variable(Layer::info(data_type_of<State>, {batch, filters * memory}, kept))},
      {static_cast<std::int32_t>(rank), Activation::Relu},
      {.quantization = Layer::info(data_type_of<T>, {}, out).quantization}));
  const Loaded model{graph, {.repack_weights = repacks}};
  CHECK((model->internals().plan->derived.capacity > 0) == (repacks && filters > 32));
  Running running{model};

  Reals state(static_cast<std::size_t>(batch * filters * memory));
  for (int run = 0; run < 6; ++run) {
    const Reals input = layer.noise(batch * depth, in.scale);
    Reals expected(static_cast<std::size_t>(batch * units));
    std::rotate(state.begin(), state.begin() + 1, state.end());
    for (Index i = 0; i < batch * filters; ++i) {
      at(state, (i + 1) * memory - 1) = dot(features, i % filters, input, i / filters, depth);
      at(expected, i / rank) += dot(state, i, taps, i % filters, memory);
    }
    for (Index i = 0; i < batch * units; ++i) {
      double& result = at(expected, i) += at(bias, i % units);
      if (std::is_floating_point_v<T>) result = std::max(result, 0.0);
    }
    const Blob result = running({blob_of(Layer::stored<T>(input, in))})[0];
    CHECK(Layer::worst_error<T>(result, expected, out) <= tolerance);
  }
}

TEST_CASE("SVDF of each kind follows its definition") {
  for (const Index rank : {1, 2})
    for (const bool repacks : {false, true}) {
      const Index filters = rank == 1 ? 3 : 38;
      CAPTURE(filters);
      CAPTURE(repacks);
      check_svdf<float, float>(filters, rank, repacks, 1e-6);
      check_svdf<std::int8_t, std::int16_t>(filters, rank, repacks, 0.025);
      check_svdf<std::int8_t, std::int8_t>(filters, rank, repacks, 0.05);
    }
}

TEST_CASE("state must be a variable of the right size, which no other operator reads") {
  const auto refusal = [](bool is_variable, Index size, bool is_output) {
    GraphBuilder graph;
    const LayerId square = graph.input({DataType::Float32, {2, 2}});
    const TensorInfo info{DataType::Float32, {size}};
    const LayerId state = is_variable ? graph.variable(info) : graph.input(info);
    graph.output(graph.layer<ops::Svdf>({square, square, square, {}, state}));
    if (is_output) graph.output(graph.add(state, state));
    return Loaded{graph}.message();
  };
  CHECK(refusal(true, 8, false) == "ok");
  CHECK(contains(refusal(true, 7, false), "variable state 4: the shape has the wrong number"));
  CHECK(contains(refusal(false, 8, false), "variable state 4: is missing"));
  CHECK(contains(refusal(true, 8, true), "variable state: not supported"));
}

}  // namespace
