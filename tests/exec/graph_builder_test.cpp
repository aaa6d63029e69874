#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/activation/relu.hpp>
#include <windrow/ops/filter/fully_connected.hpp>
#include <windrow/ops/operator_set.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

/// The difference of two float tensors, under the name that the fixture gives its operator.
struct Denoise {
  static constexpr Signature signature{.name = "AcmeDenoise", .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    const Value signal = planner.dense(planner.input(0));
    const Value noise = planner.dense(planner.input(1));
    const Value result = planner.allocate(signal.shape());
    planner.emit(run, 0, {&signal, &noise}, result, {.units = result.size()});
    return planner.set_output(result);
  }

  static void run(const Call& call) noexcept {
    for (Index i = call.begin; i < call.end; ++i)
      call.out<float>()[i] = call.in<float>(0)[i] - call.in<float>(1)[i];
  }
};

TEST_CASE("a built graph gives what the same model gives from a file") {
  const Blob file = example_model("frame_mix_int8.tflite");
  const Loaded from_file{file};
  GraphBuilder graph;
  const LayerId x = graph.input(from_file->input(0)->info);
  const auto rows_from = [&](std::int32_t row) {
    return graph.strided_slice(x, {.begin = {0, row}, .end = {1, 64}, .stride = {1, 2}});
  };
  const LayerId sum = graph.add(rows_from(0), rows_from(1), {},
                                {.quantization = from_file->output(0)->info.quantization});
  graph.output(graph.reshape(sum, {{1, -1}}));
  const Loaded built{graph};
  Blob input(2560);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = static_cast<Byte>(i * i / 7);
  CHECK(Running{built}({input}) == Running{from_file}({input}));
  CHECK(built->output(0)->info == from_file->output(0)->info);
}

TEST_CASE("constants are copied from any view, and weights may have a scale for each channel") {
  const Tensor<std::int8_t, 3, 2> columns{1, 10, 2, 20, 3, 30};
  const float scales[]{1, 0.5F};
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int8, {1, 3}, {1, 0}});
  const LayerId y =
      graph.layer<ops::FullyConnected>({x, graph.constant(transpose(columns), scales, 0)});
  graph.output(graph.layer<ops::BoundedRelu>({y}, {.low = 0, .high = 50}));
  const Loaded model{graph};
  CHECK(Running{model}({{1, 1, 1}})[0] == Blob{6, 30});
}

TEST_CASE("a mistake is reported with its layer and slot") {
  GraphBuilder graph;
  const LayerId a = graph.input({DataType::Float32, {2, 3}});
  const LayerId b = graph.input({DataType::Float32, {4}});
  const LayerId whole = graph.input({DataType::Int32, {3}});
  const auto refusal = [&](const auto& extend) {
    GraphBuilder clone = graph;
    clone.output(extend(clone));
    return Loaded{clone}.message();
  };
  CHECK(refusal([&](auto& g) { return g.add(a, b, {}, {.name = "sum"}); }) ==
        "node 3 \"sum\" (ADD): input 1, axis 1: the shapes do not broadcast: expected 3, got 4");
  CHECK(refusal([&](auto& g) { return g.add(a, whole); }) ==
        "node 3 (ADD): input 1: wrong element type: expected float32, got int32");
  CHECK(refusal([&](auto& g) { return g.add(a, {}); }) == "node 3 (ADD): input 1: is missing");
  CHECK(refusal([&](auto& g) {
          return g.reshape(a, {{3, -1}}, {.shape = Shape{3, 3}});
        }) ==
        "node 3 (RESHAPE): output 0, axis 1: the shape has the wrong extent: expected 2, got 3");
  CHECK(contains(refusal([&](auto& g) { return g.add(a, LayerId{3}); }), "cycle"));
  CHECK(contains(refusal([&](auto&) { return LayerId{9}; }), "out of range"));
  CHECK(refusal([&](auto& g) { return g.add(a, a); }) == "ok");
}

TEST_CASE("a builder that ran out of room says how much it needs") {
  GraphBuilder<2, 16> few_layers;
  const LayerId x = few_layers.input({DataType::Float32, {1}});
  few_layers.output(few_layers.layer<ops::Relu>({few_layers.layer<ops::Relu>({x})}));
  CHECK(contains(Loaded{few_layers}.message(), "the limit is 2, got 3"));

  GraphBuilder<2, 16> few_bytes;
  few_bytes.output(few_bytes.constant(Tensor<float, 5>{}));
  CHECK(contains(Loaded{few_bytes}.message(), "the limit is 16, got 20"));
}

TEST_CASE("a visitor sees each layer's name, inputs and parameters, in a clone too") {
  const auto clone = [] {
    GraphBuilder graph;
    const LayerId x = graph.input({DataType::Float32, {6}}, "x");
    graph.reshape(graph.add(x, x, {Activation::Relu6}, {.name = "sum"}), {{2, 3}},
                  {.name = "grid"});
    return GraphBuilder{graph};
  }();
  std::string log;
  clone.visit([&](const Layer& layer) {
    log += std::string{layer.operator_name()} + " " + std::string{layer.name().view()};
    for (Index slot = 0; slot < layer.input_count(); ++slot)
      log += " " + std::to_string(layer.input(slot).index);
    if (const auto add = layer.parameters<ops::Add>())
      log += add->activation == Activation::Relu6 ? " relu6" : " other";
    if (const auto reshape = layer.parameters<ops::Reshape>())
      log += reshape->target_shape == IndexList{2, 3} ? " 2x3" : " other";
    log += "; ";
  });
  CHECK(log == "INPUT x; ADD sum 0 0 relu6; RESHAPE grid 1 2x3; ");
}

TEST_CASE("a user's operator works in a built graph and in a file") {
  const std::vector<Blob> inputs{blob_of(std::vector(35, 5.0F)), blob_of(std::vector(35, 1.5F))};
  const std::vector<Blob> expected{blob_of(std::vector(35, 3.5F))};
  GraphBuilder graph;
  const LayerId signal = graph.input({DataType::Float32, {7, 5}});
  graph.output(graph.layer<Denoise>({signal, graph.input({DataType::Float32, {7, 5}})}));
  const Blob file = fixture("custom_operator.tflite");
  const Loaded built{graph, {}, windrow::operators<Denoise>};
  CHECK(Running{built}(inputs) == expected);
  const Loaded from_file{file, {}, windrow::operators<Denoise>};
  CHECK(Running{from_file}(inputs) == expected);
  CHECK(contains(Loaded{graph}.message(), "AcmeDenoise"));
}

}  // namespace
