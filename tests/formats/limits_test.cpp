// Files that point many entries at one table, and so describe far more than their size.
#include <doctest/doctest.h>
#include <sys/mman.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/flatbuffers/builder.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using fb::Field;

/// A .tflite file that repeats one CONCATENATION of so many operands, and one tensor.
Blob repeating(std::size_t nodes, std::size_t operands, std::size_t tensors, std::size_t scales) {
  Blob memory(4 * (nodes + operands + tensors + scales) + 1024);
  fb::Builder b{memory};
  const auto list = [&](std::size_t count, auto element) {
    return b.vector(std::vector(count, element));
  };
  const auto node = b.table(Field{1, list(operands, std::int32_t{0})});
  const auto tensor =
      b.table(Field{0, list(1, static_cast<std::int32_t>(scales))}, Field{1, std::int8_t{9}},
              Field{4, b.table(Field{2, list(scales, 1.0F)})});
  const auto graph = b.table(Field{0, list(tensors, tensor)}, Field{3, list(nodes, node)});
  const auto bytes = b.finish(
      b.table(Field{0, std::uint32_t{3}}, Field{1, list(1, b.table(Field{0, std::int8_t{2}}))},
              Field{2, list(1, graph)}),
      "TFL3");
  return {bytes->begin(), bytes->end()};
}

/// What the loader says with next to no storage.
std::string verdict_on(const Blob& file) {
  Blob storage(1024);
  return to_string(load_model(file, storage, test::operators()).status());
}

TEST_CASE("a graph past a limit is refused before it gets any memory") {
  CHECK(
      contains(verdict_on(repeating(max_nodes + 1, 0, 1, 1)), "too large: the limit is 1000000,"));
  CHECK(contains(verdict_on(repeating(9000, 1000, 1, 1)), "too large: the limit is 8000000,"));
  CHECK(contains(verdict_on(repeating(1, 1, 5000, 5000)), "too large: the limit is 16000000,"));
  CHECK(contains(verdict_on(repeating(1000, 10, 10, 10)), "model storage"));
}

TEST_CASE("elements more than 4 GiB into a tensor are reached") {
  if constexpr (sizeof(void*) == 8) {
    constexpr Index rows = 5;
    constexpr Index columns = Index{1} << 30;
    constexpr auto bytes = static_cast<std::size_t>(std::int64_t{rows} * columns);
    // Only the pages that are touched exist.
    void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    for (Index row = 0; row < rows; ++row)
      static_cast<Byte*>(pages)[row * columns + columns - 1] = static_cast<Byte>(row + 1);

    GraphBuilder<4> graph;
    const LayerId x = graph.input({DataType::UInt8, {rows, columns}, {1, 0}});
    const LayerId last = graph.strided_slice(
        x, {.begin = {-1, -1}, .end = {0, 0}, .stride = {-1, 1}, .end_mask = 0b11});
    graph.output(graph.add(last, last));
    const Loaded model{graph};
    Running run{model};
    Blob output(rows);
    REQUIRE_OK(run->set_input(0, pages, bytes));
    REQUIRE_OK(run->set_output(0, output.data(), output.size()));
    REQUIRE_OK(run->execute());
    CHECK(output == Blob{10, 8, 6, 4, 2});
    munmap(pages, bytes);
  }
}

}  // namespace
