// What an operator of the user's own can ask of the planner, loaded and compiled.
#include <doctest/doctest.h>

#include <windrow/exec/graph_builder.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/host/thread_pool.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/model_runs.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using Numbers = std::vector<int>;

struct Nothing {};

/// Gives the last three inputs, oldest first. It starts as 7, 8, 9.
struct Delay {
  static constexpr Signature signature{.name = "Delay"};

  static constexpr Status prepare(Planner& planner) {
    const TensorInfo info{DataType::Int32, {3}};
    const Value line = planner.state(info, planner.constant(info, [](Index i) { return 7 + i; }));
    const BoundedLayout two{Shape{2}};
    planner.copy(line.viewed(two, 1), line.viewed(two));
    planner.copy(planner.input(0), line.viewed(BoundedLayout{Shape{1}}, 2));
    return planner.set_output(line);
  }
};

/// The total of all its inputs so far, updated in place by a routine.
struct Total {
  static constexpr Signature signature{.name = "Total"};

  static constexpr Status prepare(Planner& planner) {
    const Value total = planner.state(planner.input(0).info());
    const Value input = planner.dense(planner.input(0));
    planner.add_step(run, Nothing{}, input, total, {.units = total.size()});
    return planner.set_output(total);
  }

  static void run(const Call& call) {
    for (Index i = call.begin; i < call.end; ++i) call.out<int>()[i] += call.in<int>(0)[i];
  }
};

/// Its state as it starts.
struct Zeros {
  static constexpr Signature signature{.name = "Zeros"};

  static constexpr Status prepare(Planner& planner) {
    return planner.set_output(planner.state(planner.input(0).info()));
  }
};

/// Result `j` is the sum of all inputs, each weighted by its position, plus `j`.
struct Mix {
  struct Counts {
    Index inputs;
    Index outputs;
  };
  static constexpr Signature signature{.name = "Mix", .max_inputs = 64, .max_outputs = 64};

  static constexpr Status prepare(Planner& planner) {
    const Values inputs = planner.dense_inputs();
    for (Index slot = 0; slot < planner.output_count(); ++slot)
      WINDROW_TRY(planner.set_output(planner.allocate(inputs[0].info()), slot));
    planner.add_step(run, Counts{inputs.size(), planner.output_count()}, inputs, planner.outputs(),
                     {.units = inputs[0].size()});
    return {};
  }

  static void run(const Call& call) {
    const auto [inputs, outputs] = call.parameters<Counts>();
    for (Index i = call.begin; i < call.end; ++i) {
      int sum = 0;
      for (int slot = 0; slot < inputs; ++slot) sum += (slot + 1) * call.in<int>(slot)[i];
      for (int slot = 0; slot < outputs; ++slot) call.out<int>(slot)[i] = sum + slot;
    }
  }
};

/// `table[index]`, for each index.
struct Pick {
  static constexpr Signature signature{.name = "Pick", .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) {
    const Values inputs = planner.dense_inputs();
    const Value result = planner.allocate(inputs[1].shape());
    planner.add_step(run, inputs[0].size(), inputs, result,
                     {.units = result.size(), .cost_per_unit = 1 << 20, .can_fail = true});
    return planner.set_output(result);
  }

  static void run(const Call& call) {
    const auto size = call.parameters<Index>();
    for (Index i = call.begin; i < call.end; ++i) {
      const int index = call.in<int>(1)[i];
      if (index < 0 || index >= size)
        return call.fail(
            Status{Error::OutOfRange}.about(Subject::Input, 1).expecting(size - 1, index));
      call.out<int>()[i] = call.in<int>(0)[index];
    }
  }
};

/// `a * b + c`.
struct Fma {
  static constexpr Signature signature{.name = "Fma", .min_inputs = 3};

  constexpr int operator()(int a, int b, int c) const { return a * b + c; }

  static constexpr Status prepare(Planner& planner) {
    return planner.map_node(windrow::pointwise(Fma{}));
  }
};

/// `relu(a + b) + a`, made of the library's ADD.
struct Residual {
  static constexpr Signature signature{.name = "Residual", .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) {
    const Value& a = planner.input(0);
    const Value sum = planner.apply<ops::Add, types<int>>({&a, &planner.input(1)}, a.info(),
                                                          AddDescriptor{Activation::Relu});
    return planner.set_output(planner.apply<ops::Add, types<int>>({&sum, &a}, a.info()));
  }
};

/// `-x`. It absorbs another `Negate` before it.
struct Negate {
  static constexpr Signature signature{.name = "Negate"};

  constexpr int operator()(int x) const { return -x; }

  static constexpr Status prepare(Planner& planner) {
    const Producer producer = planner.producer(0);
    if (producer.is<Negate>()) return planner.set_output(producer.input(0));
    return planner.map_node(windrow::pointwise(Negate{}));
  }
};

/// Adds a constant, which a recipe sums from five.
struct AddConstants {
  static constexpr Signature signature{.name = "AddConstants", .min_inputs = 6};

  static constexpr Status prepare(Planner& planner) {
    const auto in = [&](Index slot) { return &planner.input(slot); };
    Value sum = planner.derive(fill, Nothing{}, {in(1), in(2), in(3), in(4), in(5)}, 1, 4);
    sum.type = DataType::Int32;
    sum.layout = {};
    return planner.set_output(planner.apply<ops::Add, types<int>>({in(0), &sum}, in(0)->info()));
  }

  static constexpr void fill(const Call& call) {
    int sum = 0;
    for (Index slot = 0; slot < 5; ++slot) sum += detail::load<int>(call.input(slot));
    detail::store(call.output, sum);
  }
};

constexpr const OperatorSet& own =
    operators_for<types<int>, Delay, Total, Zeros, Mix, Pick, Fma, Residual, Negate, AddConstants,
                  ops::Add, ops::StridedSlice, ops::Reshape>;

template <const auto& graph>
using Compiled = StaticModel<graph, StaticOptions{}, Delay, Total, Mix, Pick, Fma, AddConstants>;

constexpr StridedSliceDescriptor reversed{.begin = {-1}, .end = {0}, .stride = {-1}, .end_mask = 1};

template <typename Op>
constexpr GraphBuilder<> one_layer(const TensorInfo& info) {
  GraphBuilder graph;
  graph.output(graph.layer<Op>({graph.input(info)}));
  return graph;
}

Numbers first_output(Running& run, const Numbers& input) {
  return values_in<int>(run({blob_of(input)})[0]);
}

Index steps_in(const Loaded& model) { return model->internals().plan->steps.size; }

constexpr auto delay = one_layer<Delay>({DataType::Int32, {1}});
constexpr auto total = one_layer<Total>({DataType::Int32, {2}});

TEST_CASE("state starts as it was given, lasts between runs, and can be reset") {
  for (const bool io_in_arena : {false, true}) {
    const Loaded model{delay, {.io_in_arena = io_in_arena}, own};
    Running run{model};
    Running other{model};
    CHECK(model->state_bytes() >= 12);
    CHECK(first_output(run, {1}) == Numbers{8, 9, 1});
    CHECK(first_output(other, {5}) == Numbers{8, 9, 5});
    CHECK(first_output(run, {2}) == Numbers{9, 1, 2});
    run->reset();
    CHECK(first_output(run, {3}) == Numbers{8, 9, 3});
  }

  Compiled<delay> compiled;
  int line[3];
  for (const int next : {1, 2}) compiled(Compiled<delay>::Input<>{&next}, line);
  CHECK(Numbers(line, line + 3) == Numbers{9, 1, 2});
  compiled.reset();
  const int again[]{3};
  compiled(again, line);
  CHECK(Numbers(line, line + 3) == Numbers{8, 9, 3});
}

TEST_CASE("quantised state starts at its zero point") {
  const auto graph = one_layer<Zeros>({DataType::Int16, {3}, {0.5F, -300}});
  const Loaded model{graph, {}, own};
  CHECK(values_in<short>(Running{model}({Blob(6)})[0]) == std::vector<short>(3, -300));
}

TEST_CASE("state survives other memory and a new plan, but not another shape") {
  const Loaded model{total, {}, own};
  Running run{model};
  CHECK(first_output(run, {1, 2}) == Numbers{1, 2});

  Blob other(run.memory.size() + 1000);
  CHECK(run->set_memory({other.data(), run.memory.size() - 64 - 1}).error == Error::TooSmall);
  REQUIRE_OK(run->set_memory({other.data() + 3, other.size() - 3}));
  run.memory.assign(run.memory.size(), 0xEE);
  CHECK(first_output(run, {1, 2}) == Numbers{2, 4});

  auto ignore = [](const Event&) {};
  run->options() = {.dump_minmax = true, .observer = ignore};
  CHECK(first_output(run, {1, 2}) == Numbers{3, 6});

  REQUIRE_OK(run->set_input_shape(0, {3}));
  CHECK(first_output(run, {1, 2, 3}) == Numbers{1, 2, 3});
}

constexpr auto wide = [] {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int32, {2}});
  const LayerId y = graph.strided_slice(x, reversed);
  graph.layer<Mix>({x, x, x, x, x, y, y});  // Its first result is never read.
  const LayerId second = graph.next_result();
  const LayerId third = graph.next_result();
  graph.output(third);
  graph.output(graph.add(second, third));
  return graph;
}();

TEST_CASE("a step has any number of inputs and outputs") {
  const Numbers third{15 * 1 + 13 * 10 + 2, 15 * 10 + 13 * 1 + 2};
  const Numbers both{2 * third[0] - 1, 2 * third[1] - 1};
  for (const bool io_in_arena : {false, true}) {
    const Loaded model{wide, {.io_in_arena = io_in_arena}, own};
    CHECK(Running{model}({blob_of<int>({1, 10})}) == std::vector{blob_of(third), blob_of(both)});
  }
  const int x[]{1, 10};
  int first[2], second[2];
  Compiled<wide>{}(x, first, second);
  CHECK(Numbers{first[0], first[1], second[0], second[1]} ==
        Numbers{third[0], third[1], both[0], both[1]});
}

TEST_CASE("a layer with too many results is refused") {
  GraphBuilder graph;
  graph.output(graph.layer<Negate>({graph.input({DataType::Int32, {1}})}));
  graph.next_result();
  CHECK(Loaded{graph, {}, own}.message() ==
        "node 1 (Negate): output: wrong count: expected 1, got 2");
}

constexpr auto picking = [] {
  GraphBuilder graph;
  const LayerId indices = graph.input({DataType::Int32, {4}});
  const LayerId table = graph.constant(Tensor<int, 3>{10, 20, 30});
  graph.output(graph.layer<Total>({graph.layer<Pick>({table, indices}, {.name = "embedding"})}));
  return graph;
}();

TEST_CASE("a step that fails names its node, and the later ones do not run") {
  const std::string message =
      "node 2 \"embedding\" (Pick): input 1: out of range: the limit is 2, got 3";
  const int good[]{2, 0, 1, 1};
  const int bad[]{0, 3, 0, -1};
  int sums[4]{};

  const Loaded model{picking, {}, own};
  ThreadPool pool{2};
  auto ignore = [](const Event&) {};
  for (const int way : {0, 1, 2}) {
    Running run{model, 2};
    if (way == 1) run->set_scheduler(pool);
    if (way == 2) run->options() = {.trace = true, .observer = ignore};
    REQUIRE_OK(run->set_output(0, sums, sizeof sums));
    REQUIRE_OK(run->set_input(0, bad, sizeof bad));
    CHECK(to_string(run->execute()) == message);
    REQUIRE_OK(run->set_input(0, good, sizeof good));
    REQUIRE_OK(run->execute());
    CHECK(Numbers(sums, sums + 4) == Numbers{30, 10, 20, 20});
  }

  Compiled<picking> compiled;
  static_assert(Compiled<picking>::can_fail && !Compiled<total>::can_fail);
  CHECK(to_string(compiled(bad, sums)) == message);
  REQUIRE_OK(compiled(good, sums));
  CHECK(Numbers(sums, sums + 4) == Numbers{30, 10, 20, 20});
}

constexpr auto mapped = [] {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int32, {4}});
  const LayerId two = graph.constant(Tensor<int, 1>{2});
  const LayerId six = graph.layer<Fma>({two, two, two});
  const LayerId whole = graph.layer<Fma>({x, six, graph.strided_slice(x, reversed)});
  const LayerId part = graph.strided_slice(whole, {.begin = {1}, .end = {4}, .stride = {2}});
  graph.output(graph.add(part, part));
  return graph;
}();

TEST_CASE("a user's arithmetic is folded, narrowed and fused") {
  const Numbers expected{2 * (2 * 6 + 3), 2 * (4 * 6 + 1)};
  const Loaded model{mapped, {}, own};
  Running run{model};
  CHECK(first_output(run, {1, 2, 3, 4}) == expected);
  REQUIRE(steps_in(model) == 2);
  CHECK(model->internals().plan->steps[0].group == 2);
  CHECK(model->internals().plan->steps[0].units == 2);

  const int x[]{1, 2, 3, 4};
  int y[2];
  Compiled<mapped>{}(x, y);
  CHECK(Numbers(y, y + 2) == expected);

  const auto of_floats = one_layer<Negate>({DataType::Float32, {1}});
  CHECK(Loaded{of_floats, {}, own}.message() ==
        "node 1 (Negate): input 0: wrong element type: expected int32, got float32");
}

TEST_CASE("an operator applies another, whose refusal names the outer node") {
  const auto residual = [](Index other_extent) {
    GraphBuilder graph;
    const LayerId a = graph.input({DataType::Int32, {2}});
    graph.output(graph.layer<Residual>({a, graph.input({DataType::Int32, {other_extent}})}));
    return graph;
  };
  const auto fitting = residual(1);
  const Loaded model{fitting, {}, own};
  CHECK(values_in<int>(Running{model}({blob_of<int>({-9, 4}), blob_of<int>({5})})[0]) ==
        Numbers{-9, 13});
  const auto clashing = residual(3);
  CHECK(Loaded{clashing, {}, own}.message() ==
        "node 2 (Residual): input 1, axis 0: the shapes do not broadcast: expected 2, got 3");
}

TEST_CASE("a consumer absorbs its producer") {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int32, {2}});
  graph.output(graph.add(x, graph.layer<Negate>({graph.layer<Negate>({x})})));
  const Loaded model{graph, {}, own};
  Running run{model};
  CHECK(first_output(run, {3, -4}) == Numbers{6, -8});
  CHECK(steps_in(model) == 1);
}

constexpr auto with_recipes = [] {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Int32, {1}});
  const LayerId a = graph.constant(Tensor<int, 1>{1});
  const LayerId b = graph.constant(Tensor<int, 1>{100});
  const LayerId once = graph.layer<AddConstants>({x, a, a, a, a, b});
  const LayerId twice = graph.layer<AddConstants>({once, a, a, a, a, b});
  graph.layer<AddConstants>({x, b, b, b, b, b});
  graph.output(graph.layer<AddConstants>({twice, a, a, a, b, b}));
  return graph;
}();

TEST_CASE("equal recipes are made once, and unread ones never") {
  const Loaded model{with_recipes, {}, own};
  Running run{model};
  CHECK(first_output(run, {1000}) == Numbers{1000 + 2 * 104 + 203});
  CHECK(model->internals().plan->derived.capacity == detail::tensor_alignment + 4);

  const int x[]{1000};
  int y[1];
  Compiled<with_recipes>{}(x, y);
  CHECK(y[0] == 1000 + 2 * 104 + 203);
}

TEST_CASE("memory belongs to the last execution that was given it") {
  const Loaded model{total, {}, own};
  Blob memory(model->execution_bytes());
  const int input[]{1, 2};
  int outputs[2][2]{};
  std::vector<Execution> executions;  // Growing, it moves them.
  for (int(&output)[2] : outputs) {
    Execution& execution = executions.emplace_back(*Execution::create(*model.model, memory));
    REQUIRE_OK(execution.set_input(0, input, sizeof input));
    REQUIRE_OK(execution.set_output(0, output, sizeof output));
    REQUIRE_OK(execution.execute());
  }
  for (int turn = 0; turn < 2; ++turn, std::swap(executions[0], executions[1])) {
    Execution& lost = executions[static_cast<std::size_t>(turn)];
    CHECK(to_string(lost.execute()) ==
          "execution memory: a later execution was given it; each needs memory of its own");
    CHECK(lost.set_output(0, outputs[0], sizeof outputs[0]).error == Error::Taken);
    CHECK(lost.set_input_shape(0, {1}).error == Error::Taken);
    CHECK(lost.set_memory(memory).error == Error::Taken);
  }
  REQUIRE_OK(executions[1].execute());
  CHECK(Numbers{outputs[0][0], outputs[0][1], outputs[1][0], outputs[1][1]} == Numbers{1, 2, 2, 4});
}

}  // namespace
