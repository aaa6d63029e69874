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

enum class Origin : std::uint8_t { None, Constant, Input, Node, Variable };

/// A tensor as the graph keeps it, with just the axes in use.
struct StoredTensor {
  static constexpr std::uint8_t no_axis = 0xFF;

  const Byte* data = nullptr;  ///< Of a constant.
  /// A float for each index along `scales_axis`, at any alignment. Their count precedes the
  /// extents.
  const Byte* scales = nullptr;
  Quantization quantization{};
  std::uint32_t position = 0;     ///< Of `data` in its file.
  std::int32_t first_extent = 0;  ///< In `Graph::extents`. A result's are only what is declared.
  std::int32_t producer = none;
  std::int32_t readers = 0;  ///< Operands and model outputs that name it.
  DataType type = DataType::Float32;
  std::uint8_t rank = 0;
  std::uint8_t scales_axis = no_axis;
  std::uint8_t dynamic_axes = 0;  ///< A bit for each axis that the file leaves open.
  Origin origin = Origin::None;
  bool shape_is_binding = false;  ///< The declared shape is no placeholder, so it must be met.
  bool is_armnn = false;          ///< So a scalar has the shape [1], and most layers may rescale.
  /// The feature for which a use of it is refused, if any. For `TypeCode`, `position` is the code.
  /// For `Sparsity`, `data` is the file, `position` that of the tensor's description, and the
  /// file's size follows the extents.
  Subject obstacle = Subject::None;

  [[nodiscard]] constexpr bool has_channel_scales() const noexcept {
    return scales_axis != no_axis;
  }
};

/// The same while a source describes it.
struct GraphTensor : StoredTensor {
  Shape shape{};
  Name name{};
  Index scale_count = 0;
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
  Table<Name> names;  ///< Of the tensors.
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

  /// The number of elements, as declared.
  [[nodiscard]] constexpr Index size(const StoredTensor& tensor) const noexcept {
    Index elements = 1;
    for (Index axis = 0; axis < tensor.rank; ++axis)
      elements *= extents[tensor.first_extent + axis];
    return elements;
  }

  [[nodiscard]] constexpr std::span<std::int32_t> inputs_of(const Node& node) const noexcept {
    return {edges.data + node.first_edge, static_cast<std::size_t>(node.inputs)};
  }

  [[nodiscard]] constexpr std::span<std::int32_t> outputs_of(const Node& node) const noexcept {
    return {edges.data + node.first_edge + node.inputs, static_cast<std::size_t>(node.outputs)};
  }

  /// Gives each table room for the rows that it has counted.
  void place_in(auto& storage) noexcept {
    storage.place_brief(tensors), storage.place_brief(extents), storage.place_brief(edges);
    storage.place_brief(descriptors), storage.place_brief(order), storage.place_brief(lookup);
    storage.place(nodes), storage.place(inputs), storage.place(outputs);
    storage.place(unsupported), storage.place_optional(names);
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
