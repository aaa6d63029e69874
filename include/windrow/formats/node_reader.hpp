/// \file
/// What an operator's `parse` works with: one node's options as its file stores them.
#pragma once

#include <windrow/flatbuffers/reader.hpp>
#include <windrow/graph/graph_writer.hpp>
#include <windrow/tensor/strided_slice_descriptor.hpp>

namespace windrow {

/// One node of a file. Reads of its options are checked: a damaged file is refused when `parse`
/// returns, whatever it made of the values.
class NodeReader {
 public:
  /// \cond
  constexpr NodeReader(detail::GraphWriter& writer, const OperatorId& id, fb::Table node,
                       fb::Table versions) noexcept
      : writer_{writer}, id_{id}, node_{node}, versions_{versions} {}

  // Differs between the models of a chain, whose variables are their own.
  [[nodiscard]] constexpr std::uint64_t file_number() const noexcept {
    return static_cast<std::uint64_t>(writer_.progress().first_tensor);
  }
  /// \endcond

  /// Whether the node is an Arm NN layer. If not, it is a .tflite or .circle operator.
  [[nodiscard]] constexpr bool is_armnn() const noexcept { return id_.format == Format::Armnn; }

  /// Which of the signature's layers it is, if it is one.
  [[nodiscard]] constexpr ArmnnLayer layer() const noexcept { return ArmnnLayer{id_.code}; }

  /// Whether an Arm NN file has depthwise weights as [M,I,H,W], and not as [1,H,W,I*M].
  [[nodiscard]] constexpr bool has_old_depthwise_layout() const noexcept {
    return is_armnn() && versions_.get<std::uint32_t>(1) == 0;
  }

  /// An Arm NN layer's descriptor, or else the builtin options if they have this union tag. All
  /// fields of an absent table take their defaults.
  [[nodiscard]] constexpr fb::Table options(std::uint8_t tag = 0) const noexcept {
    return is_armnn() ? node_ : node_.member(3, tag);
  }

  /// The bytes that a .tflite file gives a custom operator.
  [[nodiscard]] constexpr std::span<const Byte> custom_options() const noexcept {
    return node_.vector<Byte>(5).bytes();
  }

  /// For a format that has more to say about the number of inputs than the signature does.
  constexpr Status expect_inputs(Index count) const noexcept {
    if (writer_.node().inputs == count) return {};
    return Status{Error::CountMismatch, Subject::Input}.expecting(count, writer_.node().inputs);
  }

  /// The fused activation in a slot of the builtin options. An Arm NN layer has none.
  constexpr Result<Activation> activation(const fb::Table& options, int slot) const noexcept {
    const std::int8_t code = is_armnn() ? std::int8_t{0} : options.get<std::int8_t>(slot);
    if (code < 0 || code > 3) return Status{Error::Unsupported, Subject::Activation}.given(code);
    return Activation{code};
  }

  /// A vector of 32-bit integers. One that is too long gives a list that says so by its size.
  [[nodiscard]] static constexpr IndexList integers(const fb::Table& options, int slot) noexcept {
    const auto vector = options.vector<std::int32_t>(slot);
    IndexList list;
    for (Index i = 0; i < vector.size() && i <= IndexList::capacity; ++i) list.push_back(vector[i]);
    return list;
  }

  /// Keeps the descriptor for `prepare`. It must have no padding and no pointers.
  template <typename Descriptor>
  constexpr Status store(const Descriptor& descriptor) noexcept {
    detail::with_bytes_of(descriptor, [&](const auto& bytes) { writer_.add_descriptor(bytes); });
    return {};
  }

 private:
  detail::GraphWriter& writer_;
  OperatorId id_;
  fb::Table node_;
  fb::Table versions_;
};

namespace detail {

/// Has the operator of the node that was begun parse its options, and ends the node.
constexpr void parse_node(GraphWriter& writer, const OperatorId& id, const fb::Table& node,
                          const fb::Table& versions = {}) noexcept {
  NodeReader reader{writer, id, node, versions};
  if (const Status status = writer.node().op->parse(reader); !status) writer.fail(status);
  writer.end_node();
  if (!writer.ok()) blame(writer.refusal(), writer.node());
}

/// Extents as a file stores them. Too many give a shape that is refused.
constexpr void read_shape(const fb::Vector<std::int32_t>& extents, Shape& shape) noexcept {
  for (Index axis = 0; axis < extents.size() && axis <= max_rank; ++axis)
    shape.push_back(extents[axis]);
}

/// Only these types have a quantisation that the arithmetic reads.
constexpr bool can_be_quantized(DataType type) noexcept {
  return type == DataType::Int8 || type == DataType::UInt8 || type == DataType::Int16 ||
         type == DataType::Int4;
}

}  // namespace detail
}  // namespace windrow
