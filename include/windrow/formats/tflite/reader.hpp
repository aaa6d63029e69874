/// \file
/// Reads a subgraph of a .tflite file, or of its fork .circle, into a graph.
#pragma once

#include <windrow/formats/tflite/tensors.hpp>

namespace windrow::detail::tflite {

/// Which subgraph is the model.
struct Choice {
  std::uint32_t subgraph = 0;
  Index signature = 0;  ///< Its ports are named by the first of its signatures from this one on.
};

struct Entry {
  std::span<const Byte> file;
  fb::Table model;
  Format format;
  Choice choice;
};

/// Without `reads_circle`, what only that format needs is not linked.
template <bool reads_circle>
class Reader {
 public:
  constexpr Reader(GraphWriter& writer, const Entry& entry) noexcept
      : writer_{writer}, entry_{entry} {}

  constexpr void read() noexcept {
    const auto subgraphs = entry_.model.vector<fb::Table>(model::subgraphs);
    const auto stored_version = entry_.model.get<std::uint32_t>(model::version);
    if (!is_circle() && stored_version != 3)
      writer_.fail(Error::Unsupported, Subject::Version).expecting(3, stored_version);
    if (subgraphs.empty()) writer_.fail(Error::Missing, Subject::Subgraph);
    if (!writer_.ok()) return;
    enter(entry_.choice.subgraph, writer_.progress().first_tensor);
    if (!writer_.operators().read_subgraphs(writer_, entry_)) {
      const auto nodes = graph_.vector<fb::Table>(subgraph::operators);
      writer_.for_each(nodes.size(), writer_.node_cost, [&](Index i) { read_node(nodes[i], i); });
      read_tensors();
    }
    if (!writer_.once(writer_.node_cost) || writer_.has_unsupported()) return;
    read_ports(writer_.graph().inputs, subgraph::inputs, signature::inputs);
    read_ports(writer_.graph().outputs, subgraph::outputs, signature::outputs);
  }

  /// Turns to a subgraph, whose tensors will have rows from `first_tensor` on. Gives their count.
  constexpr Index enter(std::uint32_t number, Index first_tensor) noexcept {
    graph_ = entry_of(writer_, entry_.model, model::subgraphs, number, Subject::Subgraph);
    if (is_circle() && graph_.get<std::uint8_t>(subgraph::circle_data_format) != 0)
      writer_.fail(Error::Unsupported, Subject::DataLayout);
    first_tensor_ = static_cast<std::int32_t>(first_tensor);
    tensors_ = graph_.vector<fb::Table>(subgraph::tensors);
    return tensors_.size();
  }

  [[nodiscard]] constexpr const fb::Table& subgraph() const noexcept { return graph_; }

  constexpr void read_tensors() noexcept {
    writer_.for_each(tensors_.size(), writer_.tensor_cost, [&](Index i) {
      if (!writer_.has_unsupported())
        TensorReader{writer_, entry_.file, entry_.model, is_circle()}.read(tensors_[i]);
    });
  }

  /// The graph's index for a tensor of the subgraph.
  constexpr std::int32_t tensor_at(std::int32_t index) noexcept {
    if (index >= 0 && index < tensors_.size()) return first_tensor_ + index;
    if (index != none)
      writer_.fail(Error::OutOfRange, Subject::Tensor).expecting(tensors_.size() - 1, index);
    return none;
  }

  [[nodiscard]] constexpr OperatorId read_id(const fb::Table& code) const noexcept {
    const std::int32_t narrow = code.get<std::int8_t>(operator_code::narrow_code);
    const auto wide = code.get<std::int32_t>(operator_code::wide_code);
    // Circle's own operators are negative, and old files have only the narrow field.
    const std::int32_t least = min_of(narrow, wide);
    OperatorId id{entry_.format, is_circle() && least < 0 ? least : max_of(narrow, wide)};
    if (Builtin{id.code} == Builtin::Custom)
      id.custom_name = code.string(operator_code::custom_code);
    return id;
  }

  constexpr void read_node(const fb::Table& table, Index number) noexcept {
    const OperatorId id =
        read_id(entry_of(writer_, entry_.model, model::operator_codes,
                         table.get<std::uint32_t>(node::opcode_index), Subject::OperatorCode));
    if (writer_.ok() && writer_.begin_node(id, number)) {
      const auto inputs = table.vector<std::int32_t>(node::inputs);
      const auto outputs = table.vector<std::int32_t>(node::outputs);
      for (Index i = 0; i < inputs.size(); ++i) writer_.add_input(tensor_at(inputs[i]));
      for (Index i = 0; i < outputs.size(); ++i) writer_.add_output(tensor_at(outputs[i]));
      parse_node(writer_, id, table);
    }
    if (!writer_.ok()) writer_.refusal().in_node(number);
  }

 private:
  [[nodiscard]] constexpr bool is_circle() const noexcept {
    return reads_circle && entry_.format == Format::Circle;
  }

  /// The names that the chosen signature gives to its inputs or to its outputs.
  [[nodiscard]] constexpr fb::Vector<fb::Table> signature_names(int slot) const noexcept {
    const auto signatures = entry_.model.vector<fb::Table>(model::signatures);
    for (Index i = entry_.choice.signature; i < signatures.size(); ++i)
      if (const fb::Table one = signatures[i];
          one.get<std::uint32_t>(signature::subgraph_index) == entry_.choice.subgraph)
        return one.vector<fb::Table>(slot);
    return {};
  }

  constexpr void read_ports(Table<Port>& ports, int slot, int signature_slot) noexcept {
    const Index first = ports.size;
    const auto indices = graph_.vector<std::int32_t>(slot);
    for (Index i = 0; i < indices.size() && writer_.ok(); ++i)
      writer_.add_port(ports, {tensor_at(indices[i])});
    if (writer_.counting() || !writer_.ok()) return;

    // Several ports may hold one tensor, and they take its names in turn. So that this takes linear
    // time, a port's `tensor` links to the next such port until all are named, and the tensor's
    // `producer` to the first.
    const Table<StoredTensor>& tensors = writer_.graph().tensors;
    for (auto port = static_cast<std::int32_t>(ports.size); port-- > first;)
      if (std::int32_t& link = ports[port].tensor; link != none)
        link = std::exchange(tensors[link].producer, port);
    const auto names = signature_names(signature_slot);
    for (Index i = 0; i < names.size(); ++i) {
      const fb::Table map = names[i];
      const std::int32_t tensor = tensor_at(map.get<std::int32_t>(tensor_map::tensor_index));
      if (tensor == none || tensors[tensor].producer == none) continue;
      Port& port = ports[tensors[tensor].producer];
      port.signature_name = map.string(tensor_map::name);
      if (port.tensor != none) tensors[tensor].producer = port.tensor;
    }
    for (Index i = 0; i < indices.size(); ++i) {
      Port& port = ports[first + i];
      if ((port.tensor = tensor_at(indices[i])) == none) continue;
      port.name = tensors_[indices[i]].string(tensor::name);
      tensors[port.tensor].producer = none;
    }
  }

  GraphWriter& writer_;
  const Entry& entry_;
  fb::Table graph_;
  fb::Vector<fb::Table> tensors_;
  std::int32_t first_tensor_ = 0;
};

}  // namespace windrow::detail::tflite
