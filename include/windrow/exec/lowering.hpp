/// \file
/// Turns a graph into a plan: each operator prepares its node, then the passes run and the memory
/// is planned. The loader runs this when a model arrives, and `StaticModel` in the compiler.
#pragma once

#include <windrow/exec/io_description.hpp>
#include <windrow/graph/memory_plan.hpp>
#include <windrow/graph/planner.hpp>
#include <windrow/graph/recipes.hpp>

namespace windrow::detail {

/// The ports as one execution holds them, where that is not as the model has them. It brings its
/// own functions, so that a program whose executions never depart from their model links none.
struct Boundary {
  IoDescription io;
  /// Treat the inputs that could set a shape as constants, with the values now in their buffers.
  bool read_inputs;
  /// Gives the input as the caller holds it, and assigns the graph's tensor, declared as `own`.
  Status (*enter)(const Boundary&, PlanWriter&, Index port, const TensorInfo& own, Value& held);
  /// Turns a result of the graph into what the caller wants.
  Status (*leave)(const Boundary&, PlanWriter&, Index port, Value& result);
};

/// What a plan is made from.
struct PlanRequest {
  const Graph& graph;
  const OperatorSet& operators;
  PlanOptions options;
  const Boundary* boundary = nullptr;
};

/// Whether an input is of the kind that slice bounds and target shapes are.
constexpr bool can_set_shapes(const TensorInfo& input) noexcept {
  return (input.type == DataType::Int32 || input.type == DataType::Int64) &&
         PlanWriter::is_small(input);
}

/// Puts a node's operands at hand, with its results still absent.
constexpr NodeContext open_node(const Graph& graph, const Plan& plan, std::int32_t index,
                                Value* values, TensorInfo* declared) noexcept {
  const Node& node = graph.nodes[index];
  const std::int32_t* const tensors = graph.edges.data + node.first_edge;
  for (Index slot = 0; slot < node.inputs + node.outputs; ++slot) {
    if (slot >= node.inputs) declared[slot - node.inputs] = graph.info(tensors[slot]);
    if (slot < node.inputs && tensors[slot] != none)
      recall(values[slot], graph, plan, tensors[slot]);
    else
      values[slot] = absent;
  }
  return {{values, static_cast<std::size_t>(node.inputs)},
          tensors,
          {values + node.inputs, static_cast<std::size_t>(node.outputs)},
          declared,
          graph.descriptors.data + node.descriptor,
          index};
}

class Lowering {
 public:
  constexpr Lowering(const PlanRequest& request, Plan& plan, PlanProgress& progress,
                     Status& status) noexcept
      : request_{request}, graph_{request.graph}, plan_{plan}, writer_{request.graph,
                                                                       plan,
                                                                       request.operators,
                                                                       request.options,
                                                                       progress,
                                                                       status} {}

  constexpr void run() noexcept {
    if (!WINDROW_PLANS_AHEAD) plan_.buffers.push({.space = Space::Constant});  // `all_constants`.
    for_each(graph_.tensors.size, 2, &Lowering::add_constant);
    for_each(graph_.inputs.size, 10, &Lowering::add_input);
    for_each(graph_.order.size, 125, &Lowering::add_node);
    writer_.enter(none);
    for_each(graph_.outputs.size, 20, &Lowering::add_output);
  }

 private:
  WINDROW_INLINE constexpr void for_each(Index count, Index cost,
                                         void (Lowering::*add)(Index)) noexcept {
    const Range items = writer_.progress().turns.take(count, cost);
    for (Index i = items.begin; i < items.end && ok(); ++i) (this->*add)(i);
  }

  [[nodiscard]] constexpr bool ok() const noexcept { return writer_.status().ok(); }

  constexpr void add_constant(Index index) noexcept {
    const StoredTensor& tensor = graph_.tensors[index];
    plan_.tensors[index] = {};
    if (tensor.origin != Origin::Constant || tensor.readers == 0) return;
    const Index element_bytes = size_of(tensor.type);
    const Index bytes = bytes_for(tensor.type, graph_.size(tensor));
    const auto position = static_cast<Index>(tensor.position / 4);
    plan_.tensors[index].place =
        writer_.add_place(bytes, element_bytes, Space::Constant, position, tensor.data);
    if ((tensor.position & static_cast<std::uint32_t>(element_bytes - 1)) != 0)
      align(static_cast<std::int32_t>(index));
  }

  WINDROW_NOINLINE constexpr void align(std::int32_t constant) noexcept {
    keep_copy(constant, value_of(graph_, plan_, constant));
  }

  WINDROW_NOINLINE constexpr void keep_copy(std::int32_t tensor, const Value& value) noexcept {
    writer_.assign(tensor, writer_.clone(value));
  }

  WINDROW_NOINLINE constexpr void add_input(Index port) noexcept {
    const std::int32_t tensor = graph_.inputs[port].tensor;
    const TensorInfo own = graph_.info(tensor);
    Value& held = plan_.inputs[plan_.inputs.size++];
    if (const Boundary* const boundary = request_.boundary) {
      writer_.refuse(boundary->enter(*boundary, writer_, port, own, held));
    } else {
      writer_.allocate(held, own, Space::Input, port);
      writer_.assign(tensor, held);
    }
  }

  WINDROW_NOINLINE constexpr void add_node(Index position) noexcept {
    const std::int32_t index = graph_.order[position];
    const Node& node = graph_.nodes[index];
    const NodeContext context =
        open_node(graph_, plan_, index, plan_.at_hand.data, plan_.declared.data);
    writer_.enter(index);
    Planner planner{writer_, context};
    writer_.refuse(node.op->prepare(planner));
    for (Index slot = 0; slot < node.outputs && ok(); ++slot)
      keep_result(context.tensors[node.inputs + slot], context.outputs.data()[slot], slot);
    if (!ok()) blame(writer_.refusal(), node);
  }

  WINDROW_NOINLINE constexpr void keep_result(std::int32_t index, Value& value,
                                              Index slot) noexcept {
    const StoredTensor& tensor = graph_.tensors[index];
    if (tensor.is_armnn && value.rank() == 0) value.layout.push_back(1, 1);
    if (!value.present())
      writer_.refuse(Error::Missing, Subject::Output);
    else if (tensor.shape_is_binding && !writer_.progress().resized)
      writer_.refuse(expect_shape(Subject::Output, plan_.declared[slot].shape, value.shape()));
    if (!ok())
      writer_.refusal().in_slot(slot);
    else if (value.place.state)  // No tensor changes once it is written: every pass relies on that.
      keep_copy(index, value);
    else
      writer_.assign(index, value);
  }

  WINDROW_NOINLINE constexpr void add_output(Index port) noexcept {
    Value value = value_of(graph_, plan_, graph_.outputs[port].tensor);
    if (const Boundary* const boundary = request_.boundary)
      writer_.refuse(boundary->leave(*boundary, writer_, port, value));
    if (ok()) writer_.deliver(value, port);
  }

  const PlanRequest& request_;
  const Graph& graph_;
  Plan& plan_;
  PlanWriter writer_;
};

/// Counts the rows of a plan of which only `known` and the tables that the graph sizes have room;
/// or fills one whose tables have the room that was counted, readies it, and sizes `derived`. Runs
/// no recipe, and leaves the arena to `place_arena`.
constexpr void lower(const PlanRequest& request, Plan& plan, bool counting, PlanProgress& progress,
                     Status& status) noexcept {
  Lowering{request, plan, progress, status}.run();
  if (!status) return;
  Turns& turns = progress.turns;
  if (counting) {
    // For the scratch of fused groups and of bands.
    if (turns.take_one(1))
      plan.buffers.size +=
          WINDROW_PLANS_AHEAD ? plan.steps.size / 2 + 1 : progress.pointwise_steps / 2;
    return;
  }
  if (turns.take_one(request.graph.edges.size / 2)) drop_needless_steps(plan);
  if (turns.take_one(plan.operands.size)) progress.rewrite(plan, request.operators);
  place_recipes(plan, turns, progress.find_twin);
  if (turns.take_one(plan.steps.size * 2) && request.options.optimize) fuse_pointwise_steps(plan);
}

constexpr void place_arena(Plan& plan, PlanOptions options, PlanProgress& progress,
                           Status& status) noexcept {
  if (MemoryPlanner{plan, options, progress}.run()) return;
  status.error = Error::TooLarge;
  status.subject = Subject::Memory;
}

}  // namespace windrow::detail
