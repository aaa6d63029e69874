#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/save_armnn.hpp>

#include "host/savable_graphs.hpp"
#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

std::string refusal_of(const auto& source) {
  const Loaded loaded{source};
  REQUIRE_OK(loaded);
  return encode_armnn(*loaded.model).status().message();
}

std::string refusal_of_copy(const TensorInfo& info) {
  GraphBuilder graph;
  graph.output(graph.reshape(graph.input(info), {{-1}}));
  return refusal_of(graph);
}

TEST_CASE("a saved graph loads again, and computes the same bits") {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    if (seed % 4 >= 2) continue;  // windrow has no activation layers for uint8 and int16.
    CAPTURE(seed);
    const SavableGraph made{seed};
    const Loaded original{made.graph};
    REQUIRE_OK(original);
    const auto file = encode_armnn(*original.model);
    REQUIRE_OK(file);
    const Loaded saved{*file};
    REQUIRE(Running{saved}(made.inputs) == Running{original}(made.inputs));
  }
}

TEST_CASE("ports keep their order and their names") {
  GraphBuilder graph;
  const LayerId a = graph.input({DataType::Float32, {2}}, "left");
  const LayerId b = graph.input({DataType::Float32, {}}, "right");
  graph.output(graph.add(a, b), "sum");
  graph.output(a, "same");
  const Scratch scratch;
  REQUIRE_OK(save_armnn(*Loaded{graph}.model, scratch / "sum.armnn"));

  const Blob file = bytes_of(scratch.read("sum.armnn"));
  const Loaded saved{file};
  REQUIRE_OK(saved);
  CHECK(saved->format() == Format::Armnn);
  CHECK(saved->input("right")->index == 1);
  CHECK(saved->input("right")->info.shape == Shape{1});
  CHECK(saved->output("same")->index == 1);
  const Blob left = blob_of<float>({1, 2});
  CHECK(Running{saved}({left, blob_of<float>({10})}) ==
        std::vector{blob_of<float>({11, 12}), left});
}

TEST_CASE("a slice keeps its data layout") {
  for (const DataLayout layout : {DataLayout::NHWC, DataLayout::NCHW}) {
    GraphBuilder graph;
    graph.output(
        graph.strided_slice(graph.input({DataType::Float32, {4}}),
                            {.begin = {0}, .end = {2}, .stride = {1}, .data_layout = layout}));
    const auto file = encode_armnn(*Loaded{graph}.model);
    REQUIRE_OK(file);
    fb::Reader reader{*file};
    const fb::Table slice = reader.root().vector<fb::Table>(0)[1].table(1);
    CHECK(slice.table(1).get<std::uint8_t>(8) == static_cast<std::uint8_t>(layout));
  }
}

TEST_CASE("what Arm NN has no way to say is refused by name") {
  CHECK(contains(refusal_of(example_model("waveforms_int8.tflite")),
                 "node 6 (SOFTMAX): cannot save"));
  CHECK(contains(refusal_of(fixture("runtime_slice.tflite")), "depend on input values"));
  CHECK(contains(refusal_of_copy({DataType::Int64, {2}}), "tensor 0: cannot save int64"));
  CHECK(contains(refusal_of_copy({DataType::UInt8, {2}}), "uint8 without a scale"));
  CHECK(contains(refusal_of_copy({DataType::Int16, {2}, {0.5F, 1}}), "int16 with a zero point"));
  CHECK(contains(refusal_of_copy({DataType::Float32, {1, 1, 1, 1, 1, 2}}), "rank above 5"));
  CHECK(contains(refusal_of_copy({DataType::Float32, {0}}), "empty"));

  GraphBuilder sliced;
  const LayerId x = sliced.input({DataType::Int32, {4}});
  GraphBuilder clamped = sliced;
  sliced.output(sliced.strided_slice(x, {.begin = {0}, .end = {2}, .stride = {1}}));
  CHECK(contains(refusal_of(sliced), "(STRIDED_SLICE): cannot save a slice of int32"));
  clamped.output(clamped.add(x, x, {Activation::Relu}));
  CHECK(contains(refusal_of(clamped), "(ADD): cannot save a fused activation on int32"));
}

}  // namespace
