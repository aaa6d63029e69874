/// \file
/// What a trainer needs to know of its planned graph, in a form that points into nothing.
#pragma once

#include <windrow/graph/variables.hpp>
#include <windrow/train/graph/setup.hpp>

namespace windrow::detail::train {

struct Summary {
  Setup setup{};
  TensorInfo input{};  ///< Of one sample.
  TensorInfo output{};
  std::uint64_t model_key = 0;     ///< Checkpoints store these two, so their making is frozen.
  std::uint64_t training_key = 0;  ///< Of which parameters there are, and of the optimiser.
};

/// Whether the graph came from a `Training`.
constexpr bool trains(const Graph& graph) noexcept {
  return graph.nodes.size > 0 && is_a(graph.nodes[graph.nodes.size - 1], update_signature);
}

/// Calls `visit(Parameter)` for each.
constexpr void for_each_parameter(const Graph& graph, const auto& visit) {
  for (const Node& node : graph.nodes)
    if (is_a(node, parameter_signature)) visit(descriptor_of<Parameter>(graph, node));
}

/// Of a model's operators and constants. A compiler could not afford to read all of a constant, so
/// it takes some bytes from all over each.
constexpr std::uint64_t key_of_model(const Graph& graph) noexcept {
  constexpr Index probes = 24;
  VariableKey key;
  for (const Node& node : graph.nodes)
    if (const Builtin code = node.op->signature->builtin; code != Builtin::None)
      key = key.with_number(static_cast<std::uint64_t>(code));
  for (const StoredTensor& tensor : graph.tensors) {
    const std::int64_t bytes = bytes_for(tensor.type, graph.size(tensor));
    if (tensor.origin != Origin::Constant || bytes == 0) continue;
    key = key.with_number(static_cast<std::uint64_t>(bytes));
    for (Index i = 0; i < probes; ++i) key = key.with_number(tensor.data[bytes * i / probes]);
  }
  return key.bits;
}

constexpr Summary summarize(const Graph& graph, const Plan& plan) noexcept {
  Summary summary{.setup = descriptor_of<Setup>(graph, graph.nodes[graph.nodes.size - 1]),
                  .input = graph.info(graph.inputs[sample_port].tensor),
                  .model_key = key_of_model(graph)};
  for (const Node& node : graph.nodes)
    if (is_a(node, loss_signature))
      summary.output = value_of(graph, plan, graph.inputs_of(node)[0]).info();
  summary.output.shape[0] = 1;
  auto key = VariableKey{}.with_number(static_cast<std::uint64_t>(summary.setup.rule));
  for_each_parameter(graph, [&](const Parameter& parameter) {
    key = key.with_number(static_cast<std::uint64_t>(parameter.constant));
  });
  summary.training_key = key.bits;
  return summary;
}

}  // namespace windrow::detail::train
