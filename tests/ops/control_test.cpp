// IF, WHILE and CALL_ONCE: what is refused, what fails, and what signatures share.
#include <doctest/doctest.h>

#include <numeric>
#include <windrow/exec/chain.hpp>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/session.hpp>
#include <windrow/ops/control/all.hpp>

#include "support/model_runs.hpp"
#include "support/tflite_model.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Subgraph = TfliteModel::Subgraph;
using Numbers = TfliteModel::Numbers;

std::string refusal_of(const TfliteModel& model) {
  const Blob file = model.bytes();
  return Loaded{file}.message();
}

/// Counts from its input up to 10, by `stride`.
TfliteModel counting_loop(std::int32_t stride) {
  Subgraph main, condition, body;
  main.outputs = main.call(Builtin::While, {main.input(1)}, 1, 1, 2);
  condition.outputs = {condition.less(condition.input(1), condition.constant({10}))};
  body.outputs = {body.node(Builtin::Add, {body.input(1), body.constant({stride})})};
  return {{main, condition, body}};
}

/// "add" adds its input to a total that starts at 100, and gives it. "peek" gives it too.
TfliteModel running_total() {
  Subgraph add{.signature = "add"}, start, peek{.signature = "peek"};
  for (Subgraph* graph : {&add, &peek}) graph->call(Builtin::CallOnce, {}, 0, 1);
  add.outputs = {add.node(Builtin::Add, {add.read(0), add.input(1)})};
  add.assign(0, add.outputs[0]);
  start.assign(0, start.constant({100}));
  peek.outputs = {peek.read(0)};
  return {{add, start, peek}};
}

std::int32_t run(Running& running, const Numbers& inputs = {}) {
  std::vector<Blob> blobs;
  for (const std::int32_t input : inputs) blobs.push_back(blob_of(Numbers{input}));
  return values_in<std::int32_t>(running(blobs)[0])[0];
}

Status attempt(Running& running, std::int32_t input) {
  std::int32_t output[8];
  REQUIRE_OK(running->set_input(0, &input, sizeof input));
  REQUIRE_OK(running->set_output(0, output, sizeof output));
  return running->execute();
}

TEST_CASE("a loop that never ends stops at the work cap, and the next run starts afresh") {
  const Blob file = counting_loop(0).bytes();
  const Loaded model{file};
  Running running{model};
  running->set_work_cap(100'000);
  const Status status = attempt(running, 0);
  CHECK(
      contains(to_string(status), "node 0 (WHILE): work in loops: too large: the limit is 131072"));
  CHECK(!status.state_changed);
  CHECK(run(running, {12}) == 12);

  auto session =
      Session::create(*OwnedModel::load(file, test::operators(), {.max_bytes = 1 << 15}));
  const std::int32_t zero = 0;
  REQUIRE_OK(session->set_input(0, &zero, sizeof zero));
  CHECK(contains(session->execute().message(), "the limit is 4194304"));
}

TEST_CASE("a failed run says whether it may have changed the state") {
  enum Place { Start, Before, Within, After };
  for (const Place place : {Start, Before, Within, After}) {
    CAPTURE(place);
    TfliteModel endless = counting_loop(0);
    Subgraph main;
    main.call(Builtin::CallOnce, {}, 0, 3);
    const std::int32_t input = main.input(1);
    if (place == Before) main.assign(0, input);
    main.outputs = main.call(Builtin::While, {input}, 1, 1, 2);
    if (place == After) main.assign(0, input);
    if (place == Within) endless.subgraphs[2].assign(0, 0);
    endless.subgraphs[0] = main;
    Subgraph& start = endless.subgraphs.emplace_back();
    start.assign(0, start.constant({1}));

    const Blob file = endless.bytes();
    const Loaded model{file};
    Running running{model};
    running->set_work_cap(10'000);
    const Status status = attempt(running, 0);
    CHECK(status.subject == Subject::Work);
    CHECK(status.state_changed == (place == Before || place == Within));
    CHECK(contains(to_string(status), "partly updated") == status.state_changed);
  }
}

TEST_CASE("subgraphs that do not fit their call are refused") {
  const auto edited = [](const auto& edit) {
    TfliteModel model = counting_loop(1);
    edit(model.subgraphs[0], model.subgraphs[1], model.subgraphs[2]);
    return refusal_of(model);
  };
  CHECK(edited([](auto&, auto&, auto&) {}) == "ok");
  CHECK(edited([](Subgraph& main, auto&, auto&) { main.nodes[0].second = 3; }) ==
        "node 0 (WHILE): subgraph: out of range: the limit is 2, got 3");
  CHECK(edited([](auto&, auto&, Subgraph& body) { body.call(Builtin::While, {0}, 1, 1, 2); }) ==
        "node 1 (WHILE): subgraph 2: is part of a cycle");
  CHECK(contains(edited([](auto&, auto&, Subgraph& body) { body.input(1); }), "wrong count"));
  CHECK(contains(edited([](auto&, Subgraph& condition, auto&) { condition.outputs = {0}; }),
                 "condition: wrong element type"));
  CHECK(contains(edited([](auto&, auto&, Subgraph& body) {
                   body.outputs = {body.node(Builtin::Concatenation, {0, 0})};
                 }),
                 "output 0, axis 0: the shape has the wrong extent"));
  CHECK(contains(edited([](auto&, auto&, Subgraph& body) { body.node(Builtin::SkipGram, {0}); }),
                 "unsupported operators: SKIP_GRAM"));

  Subgraph main, same, longer;
  const std::int32_t x = main.input(1);
  main.outputs = main.call(Builtin::If, {main.less(x, x), x}, 1, 1, 2);
  same.outputs = {same.input(1)};
  longer.outputs = {longer.node(Builtin::Concatenation, {longer.input(1), 0})};
  CHECK(contains(refusal_of({{main, same, longer}}), "(IF): output 0, axis 0"));

  GraphBuilder graph;
  graph.output(graph.layer<ops::While>({graph.input({DataType::Int32, {1}})}));
  CHECK(contains(Loaded{graph}.message(), "subgraph: is missing"));
}

TEST_CASE("calls are bounded in depth, and in how much they multiply the file") {
  const auto nested = [](int depth, int calls) {
    TfliteModel model;
    for (int level = 1; level <= depth; ++level) {
      Subgraph& graph = model.subgraphs.emplace_back();
      for (int call = 0; call < calls; ++call) graph.call(Builtin::CallOnce, {}, 0, level);
    }
    model.subgraphs.emplace_back();
    return refusal_of(model);
  };
  CHECK(nested(max_subgraph_depth, 1) == "ok");
  CHECK(contains(nested(max_subgraph_depth + 1, 1), "depth of subgraphs: too large"));
  CHECK(contains(nested(max_subgraph_depth, 8), "subgraph: too large"));
}

TEST_CASE("a row that a loop writes outside its tensor fails the run") {
  Subgraph main, condition, body;
  main.outputs = {main.call(Builtin::While, {main.input(1), main.constant({0, 0, 0})}, 2, 1, 2)[1]};
  condition.outputs = {condition.less(condition.input(1), condition.constant({3}))};
  condition.input(3);
  const std::int32_t at = body.input(1);
  const std::int32_t rows = body.input(3);
  const std::int32_t next = body.node(Builtin::Add, {at, body.constant({1})});
  body.outputs = {next, body.node(Builtin::Concatenation,
                                  {body.node(Builtin::Slice, {rows, body.constant({0}), at}), next,
                                   body.node(Builtin::Slice, {rows, next, body.constant({-1})})})};
  const Blob file = TfliteModel{{main, condition, body}}.bytes();
  const Loaded model{file};
  Running running{model};
  CHECK(running({blob_of(Numbers{1})})[0] == blob_of(Numbers{0, 2, 3}));
  CHECK(contains(to_string(attempt(running, -5)), "(CONCATENATION): size, axis 0: out of range"));
}

TEST_CASE("a loop indexes and slices by its counter") {
  const Blob file = fixture("moving_slices.tflite");
  const Loaded model{file};
  Running running{model};
  Numbers x(3 * 3 * 4);
  std::iota(x.begin(), x.end(), 0);
  Numbers expected(4);
  for (std::size_t i = 0; i < 3; ++i)
    for (std::size_t k = 0; k < 4; ++k)
      expected[k] += x[12 * i + 4 + k] + 100 * x[24 + 4 * i + k] +
                     10'000 * x[12 * (1 + k / 2) + 4 * i + 1 + k % 2];
  CHECK(running({blob_of(x), blob_of(Numbers{3})})[0] == blob_of(expected));

  const std::int32_t too_many = 4;
  REQUIRE_OK(running->set_input(0, x.data(), sizeof(std::int32_t) * x.size()));
  REQUIRE_OK(running->set_input(1, &too_many, sizeof too_many));
  REQUIRE_OK(running->set_output(0, expected.data(), 4 * sizeof(std::int32_t)));
  CHECK(contains(to_string(running->execute()), "out of range: the limit is 2, got 3"));
}

TEST_CASE("signatures are loaded by name, and hand their variables on") {
  const Blob file = running_total().bytes();
  const SignatureList signatures{file};
  REQUIRE(signatures.size() == 2);
  CHECK(signatures[1].name == "peek");
  CHECK(signatures[1].subgraph == 2);
  CHECK(Loaded{FileSignature{file, "poke"}}.message() == "signature: none has that name");
  CHECK(OwnedModel::load(file, test::operators(), {.signature = "poke"}).status().message() ==
        R"(no signature is named "poke"; the file has "add", "peek")");

  const Loaded adds{file};
  Running add{adds};
  const Loaded peeks{FileSignature{file, "peek"}};
  Running peek{peeks};
  CHECK(run(add, {5}) == 105);
  REQUIRE_OK(peek->take_variables(add.execution));
  CHECK(run(peek) == 105);
  CHECK(run(add, {5}) == 110);
  CHECK(run(peek) == 105);
  peek->reset();
  CHECK(run(peek) == 100);
}

TEST_CASE("the models of a chain have variables of their own, and must come in order") {
  const Blob file = running_total().bytes();
  const std::span<const Byte> models[]{file, file};
  const Edge forwards[]{{{0, 0}, {1, 0}}};
  const Loaded model{Chain{models, forwards}};
  Running running{model};
  CHECK(run(running, {1}) == 100 + 101);
  CHECK(run(running, {1}) == 100 + 101 + 102);
  const Edge backwards[]{{{1, 0}, {0, 0}}};
  CHECK(Loaded{Chain{models, backwards}}.status().error == Error::OutOfOrder);
}

}  // namespace
