/// \file
/// Reads and plans a model inside the compiler. These are the loader's four passes, over arrays,
/// each an evaluation of its own so that each has the compiler's whole step budget.
///
/// `Input` is a type with `source`, `operators` and `options`. Nothing here may be named at run
/// time: that would link the model's file.
#pragma once

#include <windrow/exec/lowering.hpp>
#include <windrow/exec/source.hpp>

namespace windrow::detail {

template <typename T, Index count>
struct Rows {
  T rows[static_cast<std::size_t>(count) + 1]{};

  constexpr Table<T> table() noexcept { return {rows, count, 0}; }
};

template <typename Input>
struct GraphCensus {
  Graph graph;
  Status status = read_graph(Input::source, Input::operators, graph, true);

  constexpr GraphCensus() noexcept {
    if (!status) graph = {};
  }
};

template <typename Input>
inline constexpr GraphCensus<Input> graph_census{};

template <typename Input>
struct CompiledGraph {
  static constexpr const Graph& counted = graph_census<Input>.graph;

  Rows<GraphTensor, counted.tensors.size> tensors;
  Rows<Node, counted.nodes.size> nodes;
  Rows<std::int32_t, counted.edges.size> edges;
  Rows<Byte, counted.descriptors.size> descriptors;
  Rows<Port, counted.inputs.size> inputs;
  Rows<Port, counted.outputs.size> outputs;
  Rows<std::int32_t, counted.order.size> order;
  Rows<Keyed, counted.lookup.size> lookup;
  Rows<OperatorId, counted.unsupported.size> unsupported;
  Graph graph;
  Status status = graph_census<Input>.status;

  constexpr CompiledGraph() noexcept {
    graph = {Format::Tflite, tensors.table(), nodes.table(), edges.table(),  descriptors.table(),
             inputs.table(), outputs.table(), order.table(), lookup.table(), unsupported.table()};
    if (status.ok()) status = read_graph(Input::source, Input::operators, graph, false);
  }
};

template <typename Input>
inline constexpr CompiledGraph<Input> compiled_graph{};

/// A plan with room for `known_bytes` of folded constants, and for what the graph's size tells.
template <typename Input, Index known_bytes>
struct PlanBase {
  static constexpr const Graph& graph = compiled_graph<Input>.graph;
  static constexpr PlanRequest request{graph, Input::operators, Input::options};

  Rows<Value, graph.tensors.size> values;
  Rows<Value, graph.inputs.size> inputs;
  Rows<Value, graph.outputs.size> outputs;
  Rows<Byte, known_bytes> known;
  Plan plan;
  Status status = compiled_graph<Input>.status;

  constexpr PlanBase() noexcept {
    plan.values = values.table();
    plan.inputs = inputs.table();
    plan.outputs = outputs.table();
    plan.known = known.table();
  }
};

/// Every tensor may be folded, and a fold borrows room for its parameters.
template <typename Input>
inline constexpr Index most_known_bytes = (graph_census<Input>.graph.tensors.size +
                                           graph_census<Input>.graph.nodes.size) *
                                              max_known_bytes
                                          + 4096;

template <typename Input>
struct PlanCensus : PlanBase<Input, most_known_bytes<Input>> {
  constexpr PlanCensus() noexcept {
    if (this->status.ok()) lower(this->request, this->plan, true, this->status);
    if (!this->status) this->plan = {};
  }
};

template <typename Input>
inline constexpr PlanCensus<Input> plan_census{};

template <typename Input>
struct CompiledPlan : PlanBase<Input, plan_census<Input>.plan.known_peak> {
  static constexpr const Plan& counted = plan_census<Input>.plan;

  Rows<Buffer, counted.buffers.size> buffers;
  Rows<Step, counted.steps.size> steps;
  Rows<Step, counted.recipes.size> recipes;
  Rows<Byte, counted.parameters.size> parameters;

  constexpr CompiledPlan() noexcept {
    this->plan.buffers = buffers.table();
    this->plan.steps = steps.table();
    this->plan.recipes = recipes.table();
    this->plan.parameters = parameters.table();
    this->status = plan_census<Input>.status;
    if (this->status.ok()) lower(this->request, this->plan, false, this->status);
    if (!this->status) this->plan = {};
  }
};

template <typename Input>
inline constexpr CompiledPlan<Input> compiled_plan{};

}  // namespace windrow::detail
