/// \file
/// Arm NN lets a pool, a maximum, a minimum or a join give its result another scale than its
/// inputs'. The kernels keep stored values, so such a layer converts around them.
#pragma once

#include <windrow/graph/convert.hpp>

namespace windrow::detail {

/// Whether the node is an Arm NN layer that has an input on another scale than its result.
constexpr bool rescales(Planner& planner) noexcept {
  const NodeContext& node = PlannerAccess::node(planner);
  const GraphTensor& output = node.tensors[node.outputs[0]];
  bool differs = false;
  for (Index slot = 0; slot < planner.input_count(); ++slot) {
    if (!output.is_armnn || planner.input(slot).type != output.info.type) return false;
    differs = differs || planner.input(slot).quantization != output.info.quantization;
  }
  return differs;
}

/// Plans a node of one input or two as Arm NN's reference back end computes it: on real values.
constexpr Status plan_in_floats(Planner& planner, Status (*prepare)(Planner&)) noexcept {
  PlanWriter& writer = PlannerAccess::writer(planner);
  constexpr TensorInfo real{DataType::Float32};
  const GraphTensor tensors[]{{.info = real}, {.info = real}};
  constexpr std::int32_t operands[]{0, 1};
  Value values[]{planner.input(0), planner.input(1)};
  const auto inputs = std::span{operands}.first(values[1].present() ? 2 : 1);
  for (const std::int32_t slot : inputs) WINDROW_TRY(convert(writer, values[slot], real));

  // The result replaces the first input.
  const NodeContext node{
      tensors, values, inputs, inputs.first(1), PlannerAccess::node(planner).descriptor, nullptr};
  Planner on_floats{writer, node};
  WINDROW_TRY(prepare(on_floats));
  WINDROW_TRY(convert(writer, values[0], planner.declared_output()));
  return planner.set_output(values[0]);
}

}  // namespace windrow::detail
