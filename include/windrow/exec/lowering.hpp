/// \file
/// Turns a graph into a plan: each operator prepares its node, then the passes run and the memory
/// is planned. The loader runs this when a model arrives, and `StaticModel` in the compiler.
#pragma once

#include <windrow/exec/io_description.hpp>
#include <windrow/graph/memory_plan.hpp>
#include <windrow/graph/planner.hpp>

namespace windrow::detail {

/// The ports as one execution holds them, where that is not as the model has them. It brings its
/// own functions, so that a program whose executions never depart from their model links none.
struct Boundary {
  IoDescription io;
  /// Treat the inputs that could set a shape as constants, with the values now in their buffers.
  bool read_inputs;
  /// Gives the input as the caller holds it, and as the graph, which declares it as `own`, sees it.
  Status (*enter)(const Boundary&, PlanWriter&, Index port, const TensorInfo& own, Value& held,
                  Value& seen);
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

class Lowering {
 public:
  constexpr Lowering(const PlanRequest& request, Plan& plan, Status& status) noexcept
      : request_{request},
        graph_{request.graph},
        plan_{plan},
        writer_{plan, request.operators, request.options},
        status_{status} {}

  constexpr void run() noexcept {
    plan_.values.size = graph_.tensors.size;
    for (Index tensor = 0; tensor < graph_.tensors.size; ++tensor) add_constant(tensor);
    for (Index port = 0; port < graph_.inputs.size && ok(); ++port) add_input(port);
    for (Index at = 0; at < graph_.order.size && ok(); ++at) add_node(graph_.order[at]);
    writer_.enter(none);
    for (Index port = 0; port < graph_.outputs.size && ok(); ++port) add_output(port);
    ok();
  }

 private:
  /// The writer's refusal comes first: an operator that saw its stand-in tensor may have erred.
  constexpr bool ok() noexcept {
    if (!writer_.status().ok() && status_.error != writer_.status().error)
      status_ = writer_.status();
    return status_.ok();
  }

  WINDROW_NOINLINE constexpr void add_constant(Index index) noexcept {
    const GraphTensor& tensor = graph_.tensors[index];
    Value& value = plan_.values[index];
    value = tensor.origin == Origin::Constant && tensor.readers > 0
                ? writer_.add_buffer(tensor.info, Space::Constant, 0, tensor.data)
                : Value{};
    if (tensor.misaligned && value.present()) value = writer_.clone(value);
  }

  WINDROW_NOINLINE constexpr void add_input(Index port) noexcept {
    const TensorInfo& own = graph_.tensors[graph_.inputs[port].tensor].info;
    Value& value = plan_.values[graph_.inputs[port].tensor];
    Value& held = plan_.inputs[plan_.inputs.size++];
    if (const Boundary* const boundary = request_.boundary)
      status_ = boundary->enter(*boundary, writer_, port, own, held, value);
    else
      held = value = writer_.add_buffer(own, Space::Input, port);
    resized_ = resized_ || value.shape() != own.shape;
  }

  WINDROW_NOINLINE constexpr void add_node(std::int32_t index) noexcept {
    const Node& node = graph_.nodes[index];
    const NodeContext context{graph_.tensors.data,
                              plan_.values.data,
                              graph_.inputs_of(node),
                              graph_.outputs_of(node),
                              graph_.descriptors.data + node.descriptor,
                              &graph_};
    writer_.enter(index);
    Planner planner{writer_, context};
    status_ = node.op->prepare(planner);
    for (Index slot = 0; slot < node.outputs && ok(); ++slot)
      check_result(context.outputs[static_cast<std::size_t>(slot)], slot);
    if (!ok()) blame(status_, node);
  }

  WINDROW_NOINLINE constexpr void check_result(std::int32_t index, Index slot) noexcept {
    const GraphTensor& tensor = graph_.tensors[index];
    Value& value = plan_.values[index];
    if (tensor.is_armnn && value.rank() == 0) value.layout.push_back(1, 1);
    if (!value.present())
      status_.error = Error::Missing;
    else if (tensor.shape_is_binding && !resized_)
      status_ = expect_shape(Subject::Output, tensor.info.shape, value.shape());
    if (!status_) status_.about(Subject::Output, slot);
  }

  WINDROW_NOINLINE constexpr void add_output(Index port) noexcept {
    Value value = plan_.values[graph_.outputs[port].tensor];
    if (const Boundary* const boundary = request_.boundary)
      status_ = boundary->leave(*boundary, writer_, port, value);
    if (status_.ok()) plan_.outputs.push(writer_.deliver(value, port));
  }

  const PlanRequest& request_;
  const Graph& graph_;
  Plan& plan_;
  PlanWriter writer_;
  Status& status_;
  bool resized_ = false;
};

/// Counts the rows of a plan of which only `values`, `inputs`, `outputs` and `known` have room; or
/// fills one whose tables have the room that was counted, and readies it. Runs no recipe.
WINDROW_NOINLINE constexpr void lower(const PlanRequest& request, Plan& plan, bool counting,
                                      Status& status) noexcept {
  Lowering{request, plan, status}.run();
  if (counting || !status) return;
  drop_needless_steps(plan);
  if (request.options.optimize) fuse_pointwise_steps(plan);
  if (MemoryPlanner{plan, request.options}.run()) return;
  status.error = Error::TooLarge;
  status.subject = Subject::Memory;
}

}  // namespace windrow::detail
