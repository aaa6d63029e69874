/// \file
/// Turns a graph into a plan: each operator prepares its node, then the passes run and the memory
/// is planned. The loader runs this when a model arrives, and `StaticModel` in the compiler.
#pragma once

#include <windrow/exec/convert.hpp>
#include <windrow/exec/io_description.hpp>
#include <windrow/graph/memory_plan.hpp>

namespace windrow::detail {

/// What a plan is made from.
struct PlanRequest {
  const Graph& graph;
  const OperatorSet& operators;
  PlanOptions options;
  IoDescription io{};
  bool has_io = false;  ///< Whether to plan for `io`, and not for the model's own description.
  /// Treat the inputs that could set a shape as constants, with the values now in their buffers.
  bool read_inputs = false;
};

/// Whether an input is of the kind that slice bounds and target shapes are.
constexpr bool can_set_shapes(const TensorInfo& input) noexcept {
  return (input.type == DataType::Int32 || input.type == DataType::Int64) &&
         PlanWriter::is_small(input);
}

class Lowering {
 public:
  constexpr Lowering(const PlanRequest& request, Plan& plan) noexcept
      : request_{request},
        graph_{request.graph},
        plan_{plan},
        writer_{plan, request.operators, request.options} {}

  constexpr Status run() noexcept {
    plan_.values.size = graph_.tensors.size;
    for (Index tensor = 0; tensor < graph_.tensors.size; ++tensor) add_constant(tensor);
    for (Index port = 0; port < graph_.inputs.size && ok(); ++port) add_input(port);
    for (Index at = 0; at < graph_.order.size && ok(); ++at) add_node(graph_.order[at]);
    writer_.enter(none);
    for (Index port = 0; port < graph_.outputs.size && ok(); ++port) add_output(port);
    static_cast<void>(ok());
    return status_;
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
    if (!request_.has_io) {
      plan_.inputs.push(value = writer_.add_buffer(own, Space::Input, port));
      return;
    }
    const PortDescription& given = request_.io.inputs[static_cast<std::size_t>(port)];
    const bool is_read = request_.read_inputs && can_set_shapes(given.info);
    value = is_read ? writer_.add_known(given.info)
                    : writer_.add_buffer(given.info, Space::Input, port);
    if (is_read && ok() && value.size() > 0)
      __builtin_memcpy(writer_.writable(value), given.buffer, given.info.bytes());
    plan_.inputs.push(value);
    if (given.layout == DataLayout::NCHW && ok()) value = value.transposed(nchw_to_nhwc);
    resized_ = resized_ || value.shape() != own.shape;
    if (ok() && !(status_ = convert(writer_, value, own))) about(Subject::Input, port);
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
    if (tensor.never_scalar && value.rank() == 0) value.layout.push_back(1, 1);
    if (!value.present())
      status_ = Status{Error::Missing};
    else if (tensor.shape_is_binding && !resized_)
      status_ = expect_shape(Subject::Output, tensor.info.shape, value.shape());
    if (!status_) about(Subject::Output, slot);
  }

  WINDROW_NOINLINE constexpr void add_output(Index port) noexcept {
    Value value = plan_.values[graph_.outputs[port].tensor];
    if (request_.has_io) {
      const PortDescription& wanted = request_.io.outputs[static_cast<std::size_t>(port)];
      status_ = convert(writer_, value, wanted.info);
      if (wanted.layout == DataLayout::NCHW && value.rank() != 4)
        status_ = Status{Error::RankMismatch}.expecting(4, value.rank());
      if (!status_) return about(Subject::Output, port);
      if (wanted.layout == DataLayout::NCHW) value = value.transposed(nhwc_to_nchw);
    }
    plan_.outputs.push(writer_.deliver(value, port));
  }

  constexpr void about(Subject subject, Index slot) noexcept {
    if (status_.subject != Subject::Conversion) status_.about(subject, slot);
  }

  const PlanRequest& request_;
  const Graph& graph_;
  Plan& plan_;
  PlanWriter writer_;
  bool resized_ = false;
  Status status_;
};

/// Counts the rows of a plan whose `values`, `inputs`, `outputs` and `known` have room.
constexpr Status count_plan(const PlanRequest& request, Plan& plan) noexcept {
  return Lowering{request, plan}.run();
}

/// Fills a plan whose tables are empty, and have the room that was counted. Runs no recipe.
constexpr Status fill_plan(const PlanRequest& request, Plan& plan) noexcept {
  WINDROW_TRY(count_plan(request, plan));
  drop_needless_steps(plan);
  if (request.options.optimize) fuse_pointwise_steps(plan);
  return MemoryPlanner{plan, request.options}.run();
}

}  // namespace windrow::detail
