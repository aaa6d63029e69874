/// \file
/// A model as its file describes it, in one form for every format. It views the file's bytes.
#pragma once

#include <windrow/graph/operator.hpp>
#include <windrow/graph/table.hpp>
#include <windrow/graph/tensor_info.hpp>

namespace windrow {

/// \name Limits
/// A model past one of these is refused before any memory is set aside for it.
///@{
inline constexpr Index max_nodes = 1'000'000;
inline constexpr Index max_tensors = 4'000'000;
inline constexpr Index max_operands = 8'000'000;         ///< Over all nodes, inputs and outputs.
inline constexpr Index max_channel_scales = 16'000'000;  ///< Over all tensors.
///@}

namespace detail {

/// Stands for no tensor, node, buffer or step.
inline constexpr std::int32_t none = -1;

/// A scale for each index along one axis.
struct ChannelScales {
  const Byte* data = nullptr;  ///< Floats, at any alignment.
  std::int32_t count = 0;      ///< 0 for a tensor that has one scale or none.
  std::int32_t axis = 0;
};

enum class Origin : std::uint8_t { None, Constant, Input, Node };

/// A tensor as a source describes it.
struct GraphTensor {
  TensorInfo info{};  ///< For a node's result, the shape is only what the file declares.
  Name name{};
  ChannelScales channels{};
  const Byte* data = nullptr;  ///< Of a constant.
  std::uint32_t position = 0;  ///< Of that data in its file.
  Origin origin = Origin::None;
  bool shape_is_binding = false;  ///< The declared shape is no placeholder, so it must be met.
  bool is_armnn = false;          ///< So a scalar has the shape [1], and most layers may rescale.
  std::uint8_t dynamic_axes = 0;  ///< A bit for each axis that the file leaves open.
};

/// The same as the graph keeps it, with just the axes in use, and with its connections.
struct StoredTensor {
  Name name{};
  const Byte* data = nullptr;
  const Byte* scales = nullptr;
  Quantization quantization{};
  std::uint32_t position = 0;
  std::int32_t scale_count = 0;
  std::int32_t first_extent = 0;  ///< In `Graph::extents`.
  std::int32_t producer = none;
  std::int32_t readers = 0;          ///< Operands and model outputs that name it.
  std::int32_t unnamed_port = none;  ///< While a signature is read: the next of its ports to name.
  DataType type = DataType::Float32;
  std::uint8_t rank = 0;
  std::uint8_t scales_axis = 0;
  Origin origin = Origin::None;
  bool shape_is_binding = false;
  bool is_armnn = false;
  std::uint8_t dynamic_axes = 0;
};

struct Node {
  const Operator* op = nullptr;
  Name name{};
  std::int32_t number = 0;      ///< Its position in the file, for messages.
  std::int32_t first_edge = 0;  ///< Its inputs, and then its outputs, in `Graph::edges`.
  std::int32_t inputs = 0;
  std::int32_t outputs = 0;
  Index descriptor = 0;  ///< Offset in `Graph::descriptors`.
  // The state of the depth-first search that orders nodes, kept here so that it needs no stack.
  std::int32_t next_input = none;
  std::int32_t consumer = none;
};

/// An input or an output of the model.
struct Port {
  std::int32_t tensor = none;
  Name name{};
  Name signature_name{};
};

/// A row of the table that formats sort and search while they resolve references.
struct Keyed {
  std::int64_t key;
  std::int32_t value;
};

struct Graph {
  Format format = Format::Tflite;
  Table<StoredTensor> tensors;
  Table<Index> extents;
  Table<Node> nodes;
  Table<std::int32_t> edges;  ///< Tensor indices; `none` for an absent operand.
  Table<Byte> descriptors;
  Table<Port> inputs;
  Table<Port> outputs;
  Table<std::int32_t> order;  ///< Node indices, each after its producers.
  Table<Keyed> lookup;
  Table<OperatorId> unsupported;
  std::int32_t most_operands = 0;  ///< Of any one node.
  std::int32_t most_outputs = 0;
  bool has_dynamic_axes = false;  ///< The file leaves extents open, and 1 stands in for them.

  /// As declared.
  [[nodiscard]] WINDROW_NOINLINE constexpr TensorInfo info(std::int32_t tensor) const noexcept {
    const StoredTensor& stored = tensors[tensor];
    return {stored.type,
            Shape{std::span<const Index>{extents.data + stored.first_extent, stored.rank}},
            stored.quantization};
  }

  [[nodiscard]] constexpr std::span<std::int32_t> inputs_of(const Node& node) const noexcept {
    return {edges.data + node.first_edge, static_cast<std::size_t>(node.inputs)};
  }

  [[nodiscard]] constexpr std::span<std::int32_t> outputs_of(const Node& node) const noexcept {
    return {edges.data + node.first_edge + node.inputs, static_cast<std::size_t>(node.outputs)};
  }

  constexpr void for_each_table(const auto& visit) {
    visit(tensors), visit(extents), visit(nodes), visit(edges), visit(descriptors), visit(inputs);
    visit(outputs), visit(order), visit(lookup), visit(unsupported);
  }
};

/// Says in `status` which node it is about.
constexpr Status& blame(Status& status, const Node& node) noexcept {
  status.operator_name = node.op->signature->name;
  status.node_name = node.name;
  return status.in_node(node.number);
}

}  // namespace detail
}  // namespace windrow
