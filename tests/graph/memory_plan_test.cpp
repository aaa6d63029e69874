#include <doctest/doctest.h>

#include <memory>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/pad.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

Index steps_of(const Loaded& model) { return model->internals().plan->steps.size; }

constexpr StridedSliceDescriptor every_other(std::int32_t first) {
  return {.begin = {first}, .end = {0}, .stride = {2}, .end_mask = 1};
}

/// Not pointwise, so it can be neither fused nor done in place.
template <typename Graph>
LayerId resized(Graph& graph, LayerId x, std::int32_t from, std::int32_t to) {
  const LayerId kept =
      graph.strided_slice(x, {.begin = {0}, .end = {std::min(from, to - 1)}, .stride = {1}});
  return graph.template layer<ops::Pad>({kept}, {{0, to - std::min(from, to - 1)}});
}

TEST_CASE("slices and reshapes around an add cost no step and no arena") {
  for (const char* name : {"frame_mix_int8.tflite", "frame_mix_f32.tflite"}) {
    const Blob file = example_model(name);
    const Loaded model{file};
    REQUIRE_OK(model);
    CHECK(steps_of(model) == 1);
    CHECK(model->arena_bytes() == 0);
  }
}

TEST_CASE("a slice of a sum is computed straight into the output") {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int32, {6}});
  graph.output(graph.strided_slice(graph.add(x, x), every_other(1)));
  const Loaded model{graph};
  CHECK(values_in<int>(Running{model}({blob_of<int>({1, 2, 3, 4, 5, 6})})[0]) ==
        std::vector{4, 8, 12});
  CHECK(steps_of(model) == 1);
  CHECK(model->arena_bytes() == 0);
}

TEST_CASE("a chain of element-wise steps needs tiles, however large its tensors") {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Float32, {1 << 22}});
  const LayerId even = graph.strided_slice(x, every_other(0));
  const LayerId odd = graph.strided_slice(x, every_other(1));
  graph.output(graph.add(graph.add(even, odd), graph.add(odd, odd)));
  const Loaded fused{graph};
  const Loaded stepwise{graph, {.optimize = false}};
  CHECK(fused->arena_bytes() <= 16 * 1024);
  CHECK(stepwise->arena_bytes() == 2 * sizeof(float) << 21);
}

TEST_CASE("a chain of layers needs only its largest two neighbours") {
  // Placing the largest first needs 1.5 times as much for these sizes.
  const std::vector<std::int32_t> sizes{768, 512, 512, 1024, 256, 512, 512, 128};
  GraphBuilder graph;
  LayerId x = graph.input({DataType::UInt8, {sizes[0]}});
  for (std::size_t i = 1; i < sizes.size(); ++i) x = resized(graph, x, sizes[i - 1], sizes[i]);
  graph.output(x);
  CHECK(Loaded {
    graph, { .io_in_arena = true }
  } -> arena_bytes() == 512 + 1024);
}

TEST_CASE("an element-wise step overwrites an input that dies with it") {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Float32, {1024}});
  graph.output(graph.add(x, x));
  CHECK(Loaded {
    graph, { .io_in_arena = true }
  } -> arena_bytes() == 4096);
  CHECK(Loaded {
    graph, { .optimize = false, .io_in_arena = true }
  } -> arena_bytes() == 8192);
}

TEST_CASE("constants are folded, and unread results are not computed") {
  Tensor<std::int32_t, 100> counting{};
  for (int i = 0; i < 100; ++i) counting.at(i) = i;
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int32, {50}});
  const LayerId constant = graph.constant(counting);
  graph.add(x, x);
  graph.output(graph.add(x, graph.add(graph.strided_slice(constant, every_other(0)),
                                      graph.strided_slice(constant, every_other(1)))));
  const Loaded model{graph};
  const auto result = values_in<int>(Running{model}({blob_of(std::vector(50, 1000))})[0]);
  for (std::size_t i = 0; i < 50; ++i) CHECK(result[i] == 1001 + 4 * static_cast<int>(i));
  CHECK(steps_of(model) == 1);
}

TEST_CASE("more live tensors than the planner searches still keep apart") {
  constexpr int width = 700;
  const auto graph = std::make_unique<GraphBuilder<3 * width, 1 << 18>>();
  std::vector<LayerId> kept{graph->input({DataType::Int32, {1}})};
  for (int i = 1; i < width; ++i) kept.push_back(graph->add(kept.back(), kept.front()));
  LayerId total = kept.back();
  for (int i = width - 2; i >= 0; --i) total = graph->add(total, kept[static_cast<std::size_t>(i)]);
  graph->output(total);
  const Loaded model{*graph};
  CHECK(values_in<int>(Running{model}({blob_of<int>({3})})[0]) ==
        std::vector{3 * width * (width + 1) / 2});
}

}  // namespace
