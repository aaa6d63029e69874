/// \file
/// How STRIDED_SLICE and SLICE are planned: as a view, or by narrowing the step that feeds them.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// Makes a slice of input 0 the node's output. If that input comes from an element-wise step and
/// nothing else reads it, the step is redone on slices of its own inputs: it computes less, and
/// can write straight into an output.
constexpr Status plan_slice(Planner& planner, const StridedSliceDescriptor& slice) noexcept {
  const Value& whole = planner.input(0);
  const Result<View> part = slice_layout(whole.layout, slice);
  WINDROW_TRY(part);

  PlanWriter& writer = PlannerAccess::writer(planner);
  const NodeContext& node = PlannerAccess::node(planner);
  const GraphTensor& tensor = node.tensors[node.inputs[0]];
  const std::size_t arity = tensor.readers == 1 ? writer.redoable_arity(tensor.producer) : 0;
  if (arity == 0) return planner.set_output(whole.viewed(part->layout, part->offset));

  const auto sources = node.graph->inputs_of(node.graph->nodes[tensor.producer]);
  Value narrowed[2];
  for (std::size_t i = 0; i < arity; ++i) {
    const Value& source = node.values[sources[i]];
    const Result<View> view = slice_layout(broadcast_layout(source.layout, whole.shape()), slice);
    narrowed[i] = source.viewed(view->layout, view->offset);
  }
  const Value* const inputs[]{&narrowed[0], &narrowed[1]};
  const Value result = planner.allocate({whole.type, part->layout.shape()});
  writer.redo({inputs, arity}, result);
  return planner.set_output(result);
}

}  // namespace windrow::detail
