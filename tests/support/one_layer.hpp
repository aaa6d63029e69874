/// \file
/// Runs a graph of one layer on vectors.
#pragma once

#include <windrow/exec/graph_builder.hpp>

#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace windrow::test {

using SmallBuilder = GraphBuilder<8, 1024>;

/// A tensor with its values.
struct Filled {
  TensorInfo info;
  Blob bytes;

  /// A vector, unless it is given a shape.
  template <typename T>
  Filled(const std::vector<T>& values, Quantization quantization = {},  // NOLINT(*-explicit-*)
         const std::optional<Shape>& shape = {})
      : info{data_type_of<T>, shape.value_or(Shape{std::ssize(values)}), quantization},
        bytes{blob_of(values)} {}

  [[nodiscard]] Filled as(DataType type) const {
    Filled same = *this;
    same.info.type = type;
    return same;
  }
};

template <typename T>
std::vector<T> random_values(Random& random, Index count) {
  std::vector<T> values(static_cast<std::size_t>(count));
  random.fill(values);
  return values;
}

/// Adds an `Op`, with a default descriptor if it has one and none is given.
template <typename Op, typename... Given>
LayerId add_layer(auto& graph, std::initializer_list<LayerId> inputs, const LayerOptions& result,
                  const Given&... descriptor) {
  if constexpr (sizeof...(Given) == 0 && requires { typename Op::Descriptor; })
    return graph.template layer<Op>(inputs, {}, result);
  else
    return graph.template layer<Op>(inputs, descriptor..., result);
}

/// A graph of one `Op`, whose inputs are the model's.
template <typename Op, typename... Descriptor>
SmallBuilder layer_on(const std::vector<Filled>& inputs, const LayerOptions& result,
                      const Descriptor&... descriptor) {
  SmallBuilder graph;
  const auto add = [&](std::initializer_list<LayerId> operands) {
    graph.output(add_layer<Op>(graph, operands, result, descriptor...));
  };
  LayerId ids[3];
  for (std::size_t i = 0; i < inputs.size(); ++i) ids[i] = graph.input(inputs[i].info);
  if (inputs.size() == 1) add({ids[0]});
  if (inputs.size() == 2) add({ids[0], ids[1]});
  if (inputs.size() == 3) add({ids[0], ids[1], ids[2]});
  return graph;
}

inline std::vector<Blob> run_graph(const SmallBuilder& graph, const std::vector<Filled>& inputs) {
  std::vector<Blob> bytes;
  for (const Filled& input : inputs) bytes.push_back(input.bytes);
  const Loaded loaded{graph};
  return Running{loaded}(bytes);
}

template <typename Op, typename Out, typename... Descriptor>
std::vector<Out> run_layer(const std::vector<Filled>& inputs, const LayerOptions& result = {},
                           const Descriptor&... descriptor) {
  return values_in<Out>(run_graph(layer_on<Op>(inputs, result, descriptor...), inputs)[0]);
}

}  // namespace windrow::test
