#include <doctest/doctest.h>

#include <atomic>
#include <cmath>
#include <numeric>
#include <thread>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

/// `sum = a + b`.
GraphBuilder<4> adder(const TensorInfo& info) {
  GraphBuilder<4> graph;
  const LayerId a = graph.input(info, "a");
  graph.output(graph.add(a, graph.input(info, "b")), "sum");
  return graph;
}

template <typename T>
std::vector<T> counting(std::size_t count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

TEST_CASE("ports go by index, by tensor name and by signature name") {
  const Blob file = fixture("signature.tflite");
  const Loaded model{file};
  Running run{model};
  const Tensor<float, 4> left{1, 2, 3, 4};
  const Tensor<float, 4> right{10, 20, 30, 40};
  Tensor<float, 4> total{}, backwards{};
  REQUIRE_OK(run->set_input("left", left));
  REQUIRE_OK(run->set_input(model->input("right")->name.view(), right));
  REQUIRE_OK(run->set_output("total", total));
  REQUIRE_OK(run->set_output(model->output("backwards")->index, backwards));
  REQUIRE_OK(run->execute());
  CHECK(total.at(3) == 44);
  CHECK(backwards.at(0) == 4);
  CHECK(run->output("total")->buffer == total.data());
  CHECK(run->input("nothing").status().error == Error::UnknownName);
  CHECK(run->input(2).status().error == Error::OutOfRange);
  CHECK(run->output(-1).status().error == Error::OutOfRange);
}

TEST_CASE("a bad buffer is refused before anything is written, and the execution goes on") {
  const auto graph = adder({DataType::Int32, {4}});
  const Loaded model{graph};
  Running run{model};
  std::vector<int> data = counting(12, 1);
  const std::vector<int> before = data;
  const auto refusal = [&](void* output, std::size_t bytes) {
    REQUIRE_OK(run->set_output(0, output, bytes));
    return to_string(run->execute());
  };
  REQUIRE_OK(run->set_input(0, data.data(), 16));
  CHECK(refusal(&data[8], 16) == "input 1: has no buffer");
  REQUIRE_OK(run->set_input(1, &data[1], 16));
  CHECK(refusal(nullptr, 16) == "output 0: has no buffer");
  CHECK(refusal(&data[8], 15) == "output 0: too few bytes: needs at least 16, got 15");
  CHECK(contains(refusal(reinterpret_cast<Byte*>(&data[7]) + 1, 16), "not aligned"));
  CHECK(refusal(&data[4], 16) == "output 0: overlaps another buffer");
  CHECK(refusal(run.memory.data() + 16, 16) == "output 0: overlaps another buffer");
  CHECK(data == before);
  CHECK(refusal(&data[8], 16) == "ok");
  CHECK(data == std::vector{1, 2, 3, 4, 5, 6, 7, 8, 3, 5, 7, 9});
}

TEST_CASE("a tensor binds only if it is dense and has the port's type and shape") {
  const auto graph = adder({DataType::Float32, {1, 2, 3}});
  const Loaded model{graph};
  Running run{model};
  Tensor<float, 2, 3> right{};
  Tensor<float, 3, 2> turned{};
  Tensor<std::int32_t, 2, 3> integers{};
  CHECK(run->set_input(0, right).ok());
  CHECK(run->set_output(0, turned).error == Error::RankMismatch);
  CHECK(run->set_input(0, transpose(turned)).error == Error::NotDense);
  CHECK(run->set_input(0, integers).error == Error::TypeMismatch);
}

TEST_CASE("a new input shape gives new output shapes at once, and leaves the model alone") {
  const auto graph = adder({DataType::Int32, {2}});
  const Loaded model{graph};
  Running run{model};
  REQUIRE_OK(run->set_input_shape(0, {2}));
  CHECK(!run->context().shape_updated);
  REQUIRE_OK(run->set_input_shape(0, {3}));
  CHECK(run->context().shape_updated);
  CHECK(run->output(0).status().error == Error::NotBroadcastable);
  CHECK(run->set_input_shape(1, {-1}).error == Error::OutOfRange);
  REQUIRE_OK(run->set_input_shape(1, {2, 1}));
  CHECK(run->output(0)->info.shape == Shape{2, 3});
  CHECK(!run->context().shape_updated);
  CHECK(run({blob_of<int>({1, 2, 3}), blob_of<int>({10, 20})})[0] ==
        blob_of<int>({11, 12, 13, 21, 22, 23}));
  CHECK(model->output(0)->info.shape == Shape{2});

  run->set_plan_storage({});
  CHECK(run->plan().subject == Subject::PlanStorage);
  REQUIRE_OK(run->set_input_shape(0, {2}));
  REQUIRE_OK(run->set_input_shape(1, {2}));
  CHECK(run({blob_of<int>({1, 2}), blob_of<int>({3, 4})})[0] == blob_of<int>({4, 6}));
}

TEST_CASE("slice bounds that are inputs are planned for, each time that they change") {
  const Blob file = fixture("runtime_slice.tflite");  // x[begin:end] of a [5, 7] tensor.
  const Loaded model{file};
  Running run{model};
  CHECK(model->needs_input_values());
  CHECK(to_string(run->output(0).status()) == "input 1: has no buffer");
  std::vector<Blob> inputs{blob_of(counting<float>(35)), blob_of<int>({1, 0}),
                           blob_of<int>({3, 2})};
  CHECK(run(inputs)[0] == blob_of<float>({7, 8, 14, 15}));
  inputs[1][0] = 2;
  CHECK(run(inputs)[0] == blob_of<float>({14, 15}));
}

TEST_CASE("floats are quantised on the way in and dequantised on the way out") {
  const auto graph = adder({DataType::Int8, {37}, {0.5F, -3}});
  const Loaded model{graph};
  Running run{model};
  REQUIRE_OK(run->set_input_type("a", DataType::Float32));
  REQUIRE_OK(run->set_input_type("b", DataType::UInt8, {0.5F, 125}));
  REQUIRE_OK(run->set_output_type("sum", DataType::Float32));
  std::vector<float> a, expected;
  for (int i = 0; i < 37; ++i) {
    a.push_back(static_cast<float>(i) * 0.75F - 10);
    expected.push_back(std::round(a.back() * 2) / 2 + static_cast<float>(i - 15) / 2);
  }
  CHECK(values_in<float>(run({blob_of(a), counting<Byte>(37, 110)})[0]) == expected);

  REQUIRE_OK(run->set_output_type("sum", DataType::Bool));
  CHECK(contains(to_string(run->plan()), "output 0"));
}

TEST_CASE("NCHW buffers are transposed at the boundary, and their shapes follow") {
  const auto graph = adder({DataType::Int32, {1, 1, 2, 3}});
  const Loaded model{graph};
  Running run{model};
  const Blob zeros = blob_of(std::vector(6, 0));
  REQUIRE_OK(run->set_input_layout(0, DataLayout::NCHW));
  CHECK(run->input(0)->info.shape == Shape{1, 3, 1, 2});
  CHECK(run({blob_of(counting<int>(6)), zeros})[0] == blob_of<int>({0, 2, 4, 1, 3, 5}));
  REQUIRE_OK(run->set_input_layout(0, DataLayout::NHWC));
  REQUIRE_OK(run->set_output_layout(0, DataLayout::NCHW));
  CHECK(run->output(0)->info.shape == Shape{1, 3, 1, 2});
  CHECK(run({blob_of(counting<int>(6)), zeros})[0] == blob_of<int>({0, 3, 1, 4, 2, 5}));

  const auto flat = adder({DataType::Int32, {6}});
  const Loaded flat_model{flat};
  CHECK(Running { flat_model } -> set_input_layout(0, DataLayout::NCHW).error ==
        Error::RankMismatch);
}

TEST_CASE("executions on several threads share a model, each with its own shapes") {
  const auto graph = adder({DataType::Int32, {8}});
  const Loaded model{graph};
  std::atomic<int> right = 0;
  std::vector<std::thread> threads;
  for (std::size_t size = 7; size <= 10; ++size)
    threads.emplace_back([&, size] {
      Running run{model};
      for (const int port : {0, 1})
        REQUIRE_OK(run->set_input_shape(port, {static_cast<Index>(size)}));
      for (int turn = 0; turn < 100; ++turn)
        if (run({blob_of(counting<int>(size)), blob_of(std::vector(size, turn))})[0] ==
            blob_of(counting(size, turn)))
          ++right;
    });
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 400);
}

TEST_CASE("an observer sees each step, or every tensor, of a fused model") {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int32, {4}}, "x");
  const LayerId twice = graph.add(x, x, {}, {.name = "twice"});
  const LayerId mirror = graph.strided_slice(
      x, {.begin = {3}, .end = {0}, .stride = {-1}, .end_mask = 1}, {.name = "mirror"});
  graph.output(graph.add(twice, mirror, {}, {.name = "sum"}));
  const Loaded model{graph};
  Running run{model};
  std::string log;
  auto observer = [&](const Event& event) {
    if (event.kind == Event::Kind::StepEnd)
      log += std::string{event.operator_name} + "*" + std::to_string(event.fused) + " ";
    if (event.kind == Event::Kind::Tensor)
      log += std::string{event.name.view()} + "=" +
             std::to_string(static_cast<const int*>(event.data)[event.layout.stride(0)]) + " ";
  };
  const std::vector<Blob> inputs{blob_of<int>({1, 2, 3, 4})};
  const std::vector<Blob> expected{blob_of<int>({6, 7, 8, 9})};

  run->options() = {.trace = true, .observer = observer};
  CHECK(run(inputs) == expected);
  CHECK(std::exchange(log, "") == "ADD*2 ");
  run->options() = {.dump_minmax = true, .observer = observer};
  CHECK(run(inputs) == expected);
  CHECK(std::exchange(log, "") == "x=2 twice=4 mirror=3 sum=7 ");
  run->options() = {.observer = observer};
  CHECK(run(inputs) == expected);
  CHECK(log.empty());
}

}  // namespace
