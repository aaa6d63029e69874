#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/session.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

/// `(column + row) + its own mirror image`, which needs an arena as large as its output.
GraphBuilder<8> outer_sum(Index rows, Index columns) {
  GraphBuilder<8> graph;
  const LayerId column = graph.input({DataType::Int32, {rows, 1}});
  const LayerId sum = graph.add(column, graph.input({DataType::Int32, {columns}}));
  graph.output(graph.add(
      sum, graph.strided_slice(sum, {.begin = {-1}, .end = {0}, .stride = {-1}, .end_mask = 1})));
  return graph;
}

TEST_CASE("a session outlives its model, and grows with its inputs") {
  Result<Session, Failure> session =
      Session::create(*OwnedModel::load(outer_sum(1, 1), test::operators()));
  REQUIRE_OK(session);
  for (const Index size : {1, 300, 2, 500}) {
    const std::vector<int> ones(static_cast<std::size_t>(size), 1);
    REQUIRE_OK(session->set_input_shape(0, {size, 1}));
    REQUIRE_OK(session->set_input_shape(1, {size}));
    for (const int port : {0, 1})
      REQUIRE_OK(session->set_input(port, ones.data(), 4 * ones.size()));
    REQUIRE_OK(session->execute());
    const PortDescription output = *session->output(0);
    CHECK(output.info.shape == Shape{size, size});
    CHECK(static_cast<const int*>(output.buffer)[size * size - 1] == 4);
  }
}

TEST_CASE("a small model cannot demand more memory than the cap") {
  const std::vector<int> zeros(2000);
  const auto outcome = [&](std::size_t cap) {
    auto session = Session::create(
        *OwnedModel::load(outer_sum(2000, 2000), test::operators(), {.max_bytes = cap}));
    for (const int port : {0, 1}) REQUIRE_OK(session->set_input(port, zeros.data(), 8000));
    return session->execute().message();
  };
  CHECK(contains(outcome(10'000'000), "over the memory cap of 10000000"));
  CHECK(contains(outcome(20'000'000), "over the memory cap"));
  CHECK(outcome(33'000'000).empty());
  CHECK(contains(
      OwnedModel::load(outer_sum(1, 1), test::operators(), {.max_bytes = 100}).status().message(),
      "over the memory cap of 100"));
}

TEST_CASE("a failure to open names the file, and outlives it") {
  const Failure failure =
      OwnedModel::open(WINDROW_FIXTURES "/models/custom_operator.tflite", test::operators())
          .status();
  CHECK(failure.error() == Error::UnsupportedOperator);
  CHECK(contains(failure.message(), "custom_operator.tflite: "));
  CHECK(contains(failure.message(), "AcmeDenoise"));
}

}  // namespace
