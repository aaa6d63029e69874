/// \file
/// Builds, loads and runs a graph of one node.
#pragma once

#include <optional>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/print.hpp>

#include "support/model_runs.hpp"

namespace windrow::test::one_node {

/// A tensor that goes in or comes out.
struct Data {
  TensorInfo info;
  Blob bytes;
  bool is_constant = false;  ///< For int32 alone.

  template <typename T>
  Data(const Shape& shape, const std::vector<T>& values, Quantization quantization = {})
      : info{data_type_of<T>, shape, quantization}, bytes{blob_of(values)} {}
  Data(const TensorInfo& described, Blob elements) : info{described}, bytes{std::move(elements)} {}

  template <typename T>
  [[nodiscard]] std::vector<T> as() const {
    return values_in<T>(bytes);
  }
};

inline Data constant_of(const std::vector<std::int32_t>& values, std::optional<Shape> shape = {}) {
  Data data{shape.value_or(Shape{std::ssize(values)}), values};
  data.is_constant = true;
  return data;
}

/// The results of a node, or why there are none.
struct Results {
  std::vector<Data> results{};
  std::string refusal{};

  const Data& operator[](std::size_t slot) const {
    REQUIRE_MESSAGE(refusal.empty(), refusal);
    return results.at(slot);
  }
  const Data* operator->() const { return &(*this)[0]; }
};

using NodeBuilder = GraphBuilder<48, 4096>;

inline Results run_graph(const NodeBuilder& graph, const std::vector<Blob>& inputs) {
  const Loaded loaded{graph};
  if (!loaded.status()) return {{}, loaded.message()};
  Running run{loaded};
  std::vector<Blob> buffers = inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    REQUIRE_OK(run->set_input(i, buffers[i].data(), buffers[i].size()));
  Results outcome;
  for (std::size_t i = 0; i < static_cast<std::size_t>(loaded->output_count()); ++i) {
    const TensorInfo info = run->output(i)->info;
    Blob& bytes = outcome.results.emplace_back(info, Blob(info.bytes(), 0xEE)).bytes;
    REQUIRE_OK(run->set_output(i, bytes.data(), bytes.size()));
  }
  if (const Status status = run->execute(); !status) return {{}, to_string(status)};
  return outcome;
}

/// Adds an operand. An input reaches the node as a view whose every axis runs backwards.
inline LayerId add_data(NodeBuilder& graph, const Data& data, std::vector<Blob>& inputs) {
  if (data.is_constant) {
    const auto values = data.as<std::int32_t>();
    return graph.constant(TensorAccessor{values.data(), data.info.shape});
  }
  const auto size = static_cast<std::size_t>(size_of(data.info.type));
  Blob& reversed = inputs.emplace_back();
  for (std::size_t end = data.bytes.size(); end > 0; end -= size)
    reversed.insert(reversed.end(), &data.bytes[end - size], &data.bytes[end - 1] + 1);
  StridedSliceDescriptor backwards{.begin_mask = -1, .end_mask = -1};
  for (Index axis = 0; axis < data.info.shape.rank(); ++axis)
    for (IndexList* list : {&backwards.begin, &backwards.end, &backwards.stride})
      list->push_back(-1);
  return graph.strided_slice(graph.input(data.info), backwards);
}

template <typename Op, std::size_t... slot, typename... Given>
LayerId add_node(NodeBuilder& graph, const LayerId* inputs, std::index_sequence<slot...> /*slots*/,
                 const LayerOptions& result, const Given&... descriptor) {
  if constexpr (sizeof...(Given) == 0 && requires { typename Op::Descriptor; })
    return graph.layer<Op>({inputs[slot]...}, {}, result);
  else
    return graph.layer<Op>({inputs[slot]...}, descriptor..., result);
}

/// `types` has an entry for each result. One that is empty is like the first operand.
template <typename Op, std::size_t count, typename... Given>
Results run_node_for(const std::vector<std::optional<DataType>>& types,
                     const Data (&operands)[count], const Given&... descriptor) {
  NodeBuilder graph;
  std::vector<Blob> inputs;
  std::vector<LayerId> layers;
  for (const Data& operand : operands) layers.push_back(add_data(graph, operand, inputs));
  graph.output(add_node<Op>(graph, layers.data(), std::make_index_sequence<count>{},
                            {.type = types[0]}, descriptor...));
  for (std::size_t i = 1; i < types.size(); ++i)
    graph.output(graph.next_result({.type = types[i]}));
  return run_graph(graph, inputs);
}

template <typename Op, std::size_t count, typename... Given>
Results run_node(const Data (&operands)[count], const Given&... descriptor) {
  return run_node_for<Op>({std::nullopt}, operands, descriptor...);
}

}  // namespace windrow::test::one_node
