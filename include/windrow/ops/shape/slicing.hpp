/// \file
/// How STRIDED_SLICE and SLICE are planned: as a view, or by narrowing the step that feeds them.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// Makes `value`, seen with the shape `whole`, a slice of itself.
WINDROW_NOINLINE constexpr Status narrow(Value& value, const Shape& whole,
                                         const StridedSliceDescriptor& slice) noexcept {
  value.layout = broadcast_layout(value.layout, whole);
  const Result<View> part = slice_layout(value.layout, slice);
  WINDROW_TRY(part);
  value.layout = part->layout;
  value.place.offset += part->offset * size_of(value.type);
  return {};
}

/// Makes a slice of input 0 the node's output. If that input comes from an element-wise step and
/// nothing else reads it, the step is redone on slices of its own inputs: it computes less, and
/// can write straight into an output.
constexpr Status plan_slice(Planner& planner, const StridedSliceDescriptor& slice) noexcept {
  PlanWriter& writer = PlannerAccess::writer(planner);
  const NodeContext& node = PlannerAccess::node(planner);
  const GraphTensor& tensor = node.tensors[node.inputs[0]];
  const std::size_t arity = tensor.readers == 1 ? writer.redoable_arity(tensor.producer) : 0;
  const std::span<const std::int32_t> sources =
      arity == 0 ? node.inputs : node.graph->inputs_of(node.graph->nodes[tensor.producer]);

  const Value& whole = planner.input(0);
  Value parts[2];
  for (std::size_t i = 0; i < max_of<std::size_t>(arity, 1); ++i)
    WINDROW_TRY(narrow(parts[i] = node.values[sources[i]], whole.shape(), slice));
  if (arity == 0) return planner.set_output(parts[0]);

  const Value* const inputs[]{&parts[0], &parts[1]};
  Value& result = node.values[node.outputs[0]];
  writer.redo({inputs, arity}, whole.type, result);
  return planner.set_output(result);
}

}  // namespace windrow::detail
