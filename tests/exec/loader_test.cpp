#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/operator_set.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

TEST_CASE("N bytes of storage work at any address, and N - 1 are refused with N") {
  for (const Blob& file : {example_model("waveforms_int8.tflite"),
                           fixture("sparse_binding_ids.armnn"), fixture("runtime_slice.tflite")})
    for (const bool repack : {false, true}) {
      const PlanOptions options{.repack_weights = repack};
      const std::size_t needed = Loaded { file, options } -> storage_bytes();
      Blob bytes(needed + 64);
      for (const std::size_t skew : {0U, 1U, 17U, 63U}) {
        CHECK(
            load_model(file, Memory{bytes.data() + skew, needed}, test::operators(), options).ok());
        const Status status =
            load_model(file, Memory{bytes.data() + skew, needed - 1}, test::operators(), options)
                .status();
        CHECK(contains(to_string(status), "needs at least " + std::to_string(needed) + ","));
      }
    }
}

TEST_CASE("every smaller storage is refused with a larger size, and is not overrun") {
  const Blob file = example_model("frame_mix_int8.tflite");
  const std::size_t needed = Loaded { file } -> storage_bytes();
  for (std::size_t size = 0; size < needed; size += 13) {
    Blob storage(size);
    const Status status = load_model(file, storage, test::operators()).status();
    REQUIRE(status.error == Error::TooSmall);
    CHECK(static_cast<std::size_t>(status.expected) > size);
    CHECK(static_cast<std::size_t>(status.expected) <= needed);
  }
}

TEST_CASE("N bytes of execution memory work, and N - 1 are refused with N") {
  const Blob file = example_model("waveforms_int8.tflite");
  const Loaded model{file};
  Blob memory(model->execution_bytes());
  CHECK(Execution::create(*model.model, memory).ok());
  const Status status =
      Execution::create(*model.model, {memory.data(), memory.size() - 1}).status();
  CHECK(contains(to_string(status), std::to_string(memory.size())));
}

TEST_CASE("a loader has just the operators and the types that it is given") {
  constexpr const OperatorSet& small =
      operators_for<types<std::int8_t>, ops::Add, ops::StridedSlice, ops::Reshape>;
  const Blob int8 = example_model("frame_mix_int8.tflite");
  const std::vector<Blob> inputs{Blob(2560, 9)};
  const Loaded with_few{int8, {}, small};
  const Loaded with_all{int8};
  CHECK(Running{with_few}(inputs) == Running{with_all}(inputs));
  CHECK(Loaded{example_model("frame_mix_f32.tflite"), {}, small}.status().error ==
        Error::UnsupportedType);
  CHECK(Loaded{int8, {}, windrow::operators<ops::Reshape>}.message() ==
        "node 0: unsupported operators: STRIDED_SLICE, ADD");

  GraphBuilder graph;  // Other types can still be moved.
  graph.output(graph.strided_slice(graph.input({DataType::Int64, {3}}),
                                   {.begin = {2}, .end = {0}, .stride = {-1}}));
  const Loaded moves{graph, {}, small};
  CHECK(Running{moves}({blob_of<std::int64_t>({5, 6, 7})})[0] == blob_of<std::int64_t>({7, 6}));
}

TEST_CASE("misaligned weights are refused with the cure") {
  const Blob file = fixture("add_slice_reshape.armnn");
  Blob shifted(file.size() + 1);
  std::memcpy(shifted.data() + 1, file.data(), file.size());
  const Loaded model{std::span{shifted}.subspan(1)};
  Blob memory(model->execution_bytes());
  CHECK(contains(to_string(Execution::create(*model.model, memory).status()), "alignas"));
}

TEST_CASE("sizes past 2 GiB are planned, and sizes past the address space are refused") {
  const auto sum_of = [](const Shape& a, const Shape& b) {
    GraphBuilder<4> graph;
    const LayerId left = graph.input({DataType::Float32, a});
    graph.output(graph.add(left, graph.input({DataType::Float32, b})));
    return graph;
  };
  const auto large = sum_of({1 << 16, 1}, {1 << 16});
  if constexpr (sizeof(void*) == 8)
    CHECK(Loaded { large } -> output(0)->info.bytes() == std::uint64_t{1} << 34);
  else
    CHECK(Loaded{large}.status().error == Error::TooLarge);
  CHECK(Loaded{sum_of({1 << 24, 1, 1 << 4, 1}, {1 << 28, 1, 1 << 10})}.status().error ==
        Error::TooLarge);
  CHECK(Loaded{sum_of({1, 1, 1, 1, 1, 1, 1, 1, 1}, {})}.status().subject == Subject::Rank);
}

}  // namespace
