/// \file
/// A trained model as a file again.
#pragma once

#include <windrow/host/weights_editor.hpp>
#include <windrow/train/trainer.hpp>

namespace windrow {

/// `file`, the .tflite or .circle file that `trainer`'s model was loaded from, with the trainer's
/// weights. All else is kept. A constant that a trained layer shared with something else is parted
/// from it. Weights that are not finite are refused.
inline Result<std::vector<Byte>, Failure> trained_file(std::span<const Byte> file,
                                                       Trainer& trainer) {
  using namespace detail;
  const Graph& graph = trainer.model().internals().graph;
  const std::span<const float> parameters = trainer.parameters();
  if (!std::all_of(parameters.begin(), parameters.end(), train::is_finite))
    return Status{Error::NotFinite, Subject::Weights};

  std::map<std::int32_t, tflite::NewWeights> all;  // By the parameter's tensor.
  for (const Node& node : graph.nodes) {
    for (Index slot = 0; slot < node.inputs && train::is_layer(node); ++slot) {
      const std::int32_t tensor = graph.edges[node.first_edge + slot];
      if (!train::is_parameter(graph, tensor)) continue;
      const auto [constant, first, size] = train::descriptor_of<train::Parameter>(
          graph, graph.nodes[graph.tensors[tensor].producer]);
      const std::size_t bytes = sizeof(float) * static_cast<std::size_t>(size);
      tflite::NewWeights& weights = all[tensor];
      weights.operands.push_back({node.number, slot});
      weights.before = {graph.tensors[constant].data, bytes};
      weights.after = {reinterpret_cast<const Byte*>(parameters.data() + first), bytes};
    }
  }
  tflite::WeightsEditor editor{file};
  for (const auto& [tensor, weights] : all) WINDROW_TRY(editor.replace(weights));
  return editor.finish();
}

}  // namespace windrow
