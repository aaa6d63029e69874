/// \file
/// Reads and plans a model inside the compiler. These are the loader's four runs, over arrays. Each
/// is a series of evaluations, of which each copies the one before and takes its `Turns`.
///
/// `Input` is a type with `source`, `operators` and `options`. Nothing here may be named at run
/// time: that would link the model's file.
#pragma once

#include <windrow/exec/lowering.hpp>
#include <windrow/exec/source.hpp>
#include <windrow/graph/bands/planner.hpp>

namespace windrow::detail {

template <typename T, Index count>
struct Rows {
  T rows[static_cast<std::size_t>(count) + 1]{};
  bool is_attached = false;

  /// Makes `table` view these rows: all of them, or those that it views of `before`.
  constexpr void attach(Table<T>& table, const Rows& before) noexcept {
    if (std::exchange(is_attached, true))
      table.data = rows + (table.data - before.rows);
    else
      table = {{count, 0}, rows};
  }
};

/// A `Job` has a `status`, `progress.turns`, and `run(before)`, which attaches its tables and does
/// its share.
template <typename Job>
struct Evaluation : Job {
  constexpr Evaluation() noexcept { run(*this, 0); }
  constexpr Evaluation(const Job& before, Index turn) noexcept : Job{before} { run(before, turn); }

 private:
  constexpr void run(const Job& before, Index turn) noexcept {
    this->progress.turns = Turns{turn};
    Job::run(before);
  }
};

template <typename Job, Index turn>
inline constexpr Evaluation<Job> evaluation{evaluation<Job, turn - 1>, turn};

template <typename Job>
inline constexpr Evaluation<Job> evaluation<Job, 0>{};

template <typename Job, Index turn = 0>
consteval Index last_turn() noexcept {
  constexpr const Job& job = evaluation<Job, turn>;
  if constexpr (!job.status.ok() || job.progress.turns.finished())
    return turn;
  else
    return last_turn<Job, turn + 1>();
}

template <typename Job>
inline constexpr const Job& finished = evaluation<Job, last_turn<Job>()>;

template <typename Input>
struct GraphCensus {
  Graph graph;
  ReadProgress progress;
  Status status;

  constexpr void run(const GraphCensus& /*before*/) noexcept {
    read_graph(Input::source, Input::operators, graph, true, progress, status);
    if (!status) graph = {};
  }
};

template <typename Input>
struct CompiledGraph {
  static constexpr const Graph& counted = finished<GraphCensus<Input>>.graph;

  Rows<StoredTensor, counted.tensors.size> tensors;
  Rows<Name, counted.names.size> names;
  Rows<Index, counted.extents.size> extents;
  Rows<Node, counted.nodes.size> nodes;
  Rows<std::int32_t, counted.edges.size> edges;
  Rows<Byte, counted.descriptors.size> descriptors;
  Rows<Port, counted.inputs.size> inputs;
  Rows<Port, counted.outputs.size> outputs;
  Rows<std::int32_t, counted.order.size> order;
  Rows<Keyed, counted.lookup.size> lookup;
  Rows<OperatorId, counted.unsupported.size> unsupported;
  Graph graph;
  ReadProgress progress;
  Status status = finished<GraphCensus<Input>>.status;

  constexpr void run(const CompiledGraph& before) noexcept {
    tensors.attach(graph.tensors, before.tensors);
    names.attach(graph.names, before.names);
    extents.attach(graph.extents, before.extents);
    nodes.attach(graph.nodes, before.nodes);
    edges.attach(graph.edges, before.edges);
    descriptors.attach(graph.descriptors, before.descriptors);
    inputs.attach(graph.inputs, before.inputs);
    outputs.attach(graph.outputs, before.outputs);
    order.attach(graph.order, before.order);
    lookup.attach(graph.lookup, before.lookup);
    unsupported.attach(graph.unsupported, before.unsupported);
    if (status.ok()) read_graph(Input::source, Input::operators, graph, false, progress, status);
  }
};

template <typename Input>
inline constexpr const Graph& compiled_graph = finished<CompiledGraph<Input>>.graph;

/// A plan with room for `known_bytes` of folded constants, and for what the graph's size tells.
template <typename Input, Index known_bytes>
struct PlanBase {
  static constexpr const Graph& graph = finished<CompiledGraph<Input>>.graph;
  static constexpr PlanRequest request{graph, Input::operators, Input::options};

  Rows<PlacedTensor, graph.tensors.size> tensors;
  Rows<Value, graph.inputs.size> inputs;
  Rows<Value, graph.outputs.size> outputs;
  Rows<Value, graph.most_operands> at_hand;
  Rows<TensorInfo, graph.most_outputs> declared;
  Rows<Byte, known_bytes> known;
  Plan plan;
  PlanProgress progress;
  Status status = finished<CompiledGraph<Input>>.status;

  constexpr void attach(const PlanBase& before) noexcept {
    tensors.attach(plan.tensors, before.tensors);
    inputs.attach(plan.inputs, before.inputs);
    outputs.attach(plan.outputs, before.outputs);
    at_hand.attach(plan.at_hand, before.at_hand);
    declared.attach(plan.declared, before.declared);
    known.attach(plan.known, before.known);
  }

  constexpr void run(const PlanBase& before, bool counting = true) noexcept {
    attach(before);
    if (status.ok()) lower(request, plan, counting, progress, status);
    if (!status) plan = {};
  }
};

/// Every tensor may be folded and have a layout, and a fold borrows room for its parameters.
template <typename Input>
inline constexpr Index most_known_bytes = [](const Graph& graph) {
  return (graph.tensors.size + graph.nodes.size) * 2 * max_known_bytes + 4096;
}(finished<GraphCensus<Input>>.graph);

template <typename Input>
using PlanCensus = PlanBase<Input, most_known_bytes<Input>>;

/// All of a plan but the places in its arena.
template <typename Input>
struct LoweredPlan : PlanBase<Input, finished<PlanCensus<Input>>.plan.known_peak> {
  static constexpr const Plan& counted = finished<PlanCensus<Input>>.plan;

  Rows<Buffer, counted.buffers.size> buffers;
  Rows<Operand, counted.operands.size> operands;
  Rows<Step, counted.steps.size> steps;
  Rows<Step, counted.recipes.size> recipes;
  Rows<Byte, counted.parameters.size> parameters;

  constexpr void attach_counted(const LoweredPlan& before) noexcept {
    buffers.attach(this->plan.buffers, before.buffers);
    operands.attach(this->plan.operands, before.operands);
    steps.attach(this->plan.steps, before.steps);
    recipes.attach(this->plan.recipes, before.recipes);
    parameters.attach(this->plan.parameters, before.parameters);
  }

  constexpr void run(const LoweredPlan& before) noexcept {
    attach_counted(before);
    this->status = finished<PlanCensus<Input>>.status;
    LoweredPlan::PlanBase::run(before, false);
  }
};

/// Starts as a copy of that.
template <typename Input>
struct PlacedPlan : LoweredPlan<Input> {
  constexpr PlacedPlan() noexcept : LoweredPlan<Input>{finished<LoweredPlan<Input>>} {
    attach_all(finished<LoweredPlan<Input>>);
  }

  constexpr void attach_all(const LoweredPlan<Input>& before) noexcept {
    if (!this->status) return;  // The tables are empty.
    this->attach(before);
    this->attach_counted(before);
  }

  constexpr void run(const PlacedPlan& before) noexcept {
    attach_all(before);
    if (this->status.ok()) place_arena(this->plan, Input::options, this->progress, this->status);
    if (!this->status) this->plan = {};
  }

  static constexpr BandStep band_step(Index /*step*/) noexcept { return {}; }
};

template <typename Input>
struct BandedPlan : PlacedPlan<Input> {
  static constexpr auto count =
      static_cast<std::size_t>(finished<LoweredPlan<Input>>.plan.steps.size);

  BandStep band_steps[count + 1];
  BandCut cuts[count + 1];

  constexpr void run(const BandedPlan& before) noexcept {
    this->attach_all(before);
    BandPlanner{this->plan, Input::options, Input::streams, band_steps, cuts}.run(this->progress);
  }

  [[nodiscard]] constexpr BandStep band_step(Index step) const noexcept { return band_steps[step]; }
};

/// Bands cost time, so they are taken only if the arena is the smaller for them.
template <typename Input>
consteval bool takes_bands() noexcept {
  if constexpr (Input::may_band && may_have_bands(finished<LoweredPlan<Input>>.plan))
    return finished<BandedPlan<Input>>.plan.arena_bytes <
           finished<PlacedPlan<Input>>.plan.arena_bytes;
  else
    return false;
}

template <typename Input>
inline constexpr const auto& compiled_plan =
    finished<std::conditional_t<takes_bands<Input>(), BandedPlan<Input>, PlacedPlan<Input>>>;

}  // namespace windrow::detail
