/// \file
/// Questions about a model that has been read, and not yet wired.
#pragma once

#include <windrow/kernels/softmax.hpp>
#include <windrow/train/graph/setup.hpp>

namespace windrow::detail::train {

/// Whether the results are the same whatever the values of the inputs.
constexpr bool reads_only_shapes(const Node& node) noexcept {
  return is_one_of(node, {Builtin::Shape, Builtin::Rank, Builtin::ZerosLike});
}

/// Whether every operand and port is a tensor, and each node has as many as it should. Wiring
/// refuses any other graph, and says why.
constexpr bool is_well_formed(const Graph& graph) noexcept {
  const auto exists = [&](std::int32_t tensor) {
    return tensor >= 0 && tensor < graph.tensors.size;
  };
  bool is_sound = true;
  for (const Node& node : graph.nodes) {
    const Signature& signature = *node.op->signature;
    is_sound = is_sound && node.inputs >= signature.min_inputs &&
               node.inputs <= signature.max_inputs && node.outputs >= signature.outputs &&
               node.outputs <= signature.max_outputs;
    for (Index slot = 0; slot < node.inputs + node.outputs; ++slot) {
      const std::int32_t tensor = graph.edges[node.first_edge + slot];
      const bool may_lack = slot >= signature.min_inputs && slot < node.inputs;
      is_sound = is_sound && (exists(tensor) || (tensor == none && may_lack));
    }
  }
  for (const Table<Port>& ports : {graph.inputs, graph.outputs})
    for (const Port& port : ports) is_sound = is_sound && exists(port.tensor);
  return is_sound;
}

/// The node that writes a tensor, or `none`.
constexpr Index find_writer(const Graph& graph, std::int32_t tensor) noexcept {
  for (Index index = graph.nodes.size; index-- > 0;)
    for (const std::int32_t result : graph.outputs_of(graph.nodes[index]))
      if (result == tensor) return index;
  return none;
}

constexpr bool is_softmax_of_rows(const Graph& graph, const Node& node) noexcept {
  return is_one_of(node, {Builtin::Softmax}) &&
         descriptor_of<SoftmaxDescriptor>(graph, node).axis == -1;
}

/// Whether a RESHAPE leaves its first extent, and only that, to follow from the size.
constexpr bool reshapes_to_rows(const Graph& graph, const Node& node) noexcept {
  if (node.inputs < 2 || graph.inputs_of(node)[1] == none) return false;
  const StoredTensor& shape = graph.tensors[graph.inputs_of(node)[1]];
  return shape.origin == Origin::Constant && shape.type == DataType::Int32 && shape.rank == 1 &&
         graph.size(shape) > 1 && load<std::int32_t>(shape.data) == -1;
}

/// Whether the model is fully connected layers and what keeps their rows apart. Such a model gives
/// the same for a stack of samples as for each alone, and spends its time on fetching weights.
constexpr bool works_on_rows(const Graph& graph) noexcept {
  using enum Builtin;
  bool does = graph.tensors[graph.inputs[0].tensor].rank > 1;
  for (const Node& node : graph.nodes) {
    for (Index slot = 0; slot < node.inputs; ++slot)
      if (const std::int32_t tensor = graph.edges[node.first_edge + slot]; tensor != none)
        does = does && (graph.tensors[tensor].origin == Origin::Constant) == (slot > 0);
    does = does && (is_one_of(node, {FullyConnected, Relu, Relu6, ReluN1To1, LeakyRelu, Tanh,
                                     Logistic, Quantize, Dequantize}) ||
                    is_softmax_of_rows(graph, node) ||
                    (is_one_of(node, {Reshape}) && reshapes_to_rows(graph, node)));
  }
  return does;
}

}  // namespace windrow::detail::train
