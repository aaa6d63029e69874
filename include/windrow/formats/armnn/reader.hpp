/// \file
/// Reads an .armnn file into a graph. The file has no list of tensors: each output slot is one.
#pragma once

#include <windrow/formats/armnn/functions.hpp>
#include <windrow/formats/armnn/tensors.hpp>
#include <windrow/formats/key_index.hpp>

namespace windrow::detail::armnn {

/// One entry of the file's list of layers.
struct Layer {
  ArmnnLayer kind;
  fb::Table table;
  fb::Table base;
  std::int32_t binding_id = 0;

  constexpr explicit Layer(fb::Table any) noexcept
      : kind{any.get<std::uint8_t>(any_layer::tag)},
        table{any.table(any_layer::layer)},
        base{table.table(layer::base)} {
    if (!is_port()) return;
    binding_id = base.get<std::int32_t>(bindable::binding_id);
    base = base.table(bindable::base);
  }

  [[nodiscard]] constexpr bool is_port() const noexcept {
    return kind == ArmnnLayer::Input || kind == ArmnnLayer::Output;
  }

  [[nodiscard]] constexpr std::uint32_t index() const noexcept {
    return base.get<std::uint32_t>(layer_base::index);
  }

  [[nodiscard]] constexpr Name name() const noexcept { return base.string(layer_base::name); }

  /// The kind, or the function that its descriptor picks.
  [[nodiscard]] constexpr ArmnnLayer function() const noexcept {
    for (const Functions& family : families.rows)
      if (kind == family.layer())
        return family.function(table.table(layer::descriptor).get<std::uint8_t>(family.slot()));
    return kind;
  }
};

/// Arm NN's serializer writes no identifier, so its files are told by their structure.
constexpr bool has_armnn_structure(fb::Table root) noexcept {
  const auto layers = root.vector<fb::Table>(graph::layers);
  if (layers.empty()) return false;
  const Layer first{layers[0]};
  return first.kind != ArmnnLayer::None && first.base;
}

class Reader {
 public:
  constexpr Reader(GraphWriter& writer, std::span<const Byte> file, fb::Table root) noexcept
      : writer_{writer},
        file_{file.data()},
        root_{root},
        versions_{root.table(graph::feature_versions)},
        layers_{root.vector<fb::Table>(graph::layers)},
        lookup_{writer.graph().lookup, writer.progress().first_key} {}

  constexpr void read() noexcept {
    if (layers_.empty()) writer_.fail(Error::Missing, Subject::Node);
    for_each_layer(&Reader::declare);
    if (writer_.once(3 * layers_.size())) lookup_.sort();
    for_each_layer(&Reader::connect);
    if (writer_.counting())
      for_each_layer(&Reader::add_port);
    else if (writer_.once(layers_.size()) && !writer_.has_unsupported())
      add_ports_by_binding_id();
  }

 private:
  /// What a key of the lookup stands for. Keys sort by this first.
  enum class Kind : std::uint8_t { Tensor, Input, Output, InputIndex, OutputIndex };

  static constexpr std::int64_t key(Kind kind, std::uint32_t id, std::uint32_t slot = 0) noexcept {
    return std::int64_t{static_cast<int>(kind)} << 56 | std::int64_t{id} << 24 |
           min_of<std::uint32_t>(slot, 0xFFFFFF);
  }

  /// Binding ids are signed; this keeps their order.
  static constexpr std::uint32_t ordered(std::int32_t id) noexcept {
    return static_cast<std::uint32_t>(id) ^ 0x80000000;
  }

  constexpr void for_each_layer(void (Reader::*visit)(const Layer&, Index)) noexcept {
    writer_.for_each(layers_.size(), writer_.node_cost + writer_.tensor_cost, [&](Index position) {
      const Layer layer{layers_[position]};
      (this->*visit)(layer, position);
      if (!writer_.ok()) writer_.refusal().in_node(position).node_name = layer.name();
    });
  }

  /// Makes tensors of the layer's output slots, and notes it if it is an input or an output.
  constexpr void declare(const Layer& layer, Index position) noexcept {
    writer_.check_limit(Subject::Node, position, max_nodes);
    const auto slot_tables = layer.base.vector<fb::Table>(layer_base::output_slots);
    for (Index i = 0; i < slot_tables.size() && writer_.ok(); ++i) {
      const fb::Table slot = slot_tables[i];
      const fb::Table info = slot.table(output_slot::info);
      lookup_.add(
          key(Kind::Tensor, layer.index(), slot.get<std::uint32_t>(output_slot::index)),
          layer.kind == ArmnnLayer::Constant
              ? add_constant(writer_, layer.table.table(layer::constant), layer.name(), file_, info)
              : add_tensor(info, layer.name()));
    }
    if (!layer.is_port()) return;
    const bool is_input = layer.kind == ArmnnLayer::Input;
    lookup_.add(key(is_input ? Kind::Input : Kind::Output, ordered(layer.binding_id)), position);
    lookup_.add(key(is_input ? Kind::InputIndex : Kind::OutputIndex, layer.index()), position);
  }

  constexpr std::int32_t add_tensor(fb::Table info, Name name) noexcept {
    GraphTensor tensor = read_tensor(writer_, info, name);
    return writer_.add_tensor(tensor);
  }

  constexpr std::int32_t tensor_of(Connection source) noexcept {
    const std::int32_t tensor =
        lookup_.find(key(Kind::Tensor, source.source_layer, source.output_slot));
    if (tensor == none && !writer_.counting())
      writer_.fail(Error::Missing, Subject::SourceSlot).given(source.source_layer);
    return tensor;
  }

  /// The tensor that an input slot reads. An overridden slot reads it through a reshape, whose
  /// descriptor can be the overriding description: both have the extents in slot 0.
  constexpr std::int32_t source_of(fb::Table slot, Index position) noexcept {
    if (!slot.has(input_slot::connection)) writer_.fail(Error::Missing, Subject::Connection);
    const std::int32_t source = tensor_of(slot.get<Connection>(input_slot::connection));
    const OperatorId reshape{Format::Armnn, static_cast<std::int32_t>(ArmnnLayer::Reshape)};
    if (!slot.get<bool>(input_slot::is_overridden) || !writer_.begin_node(reshape, position))
      return source;
    const fb::Table info = slot.table(input_slot::overridden_info);
    const std::int32_t reshaped = add_tensor(info, {});
    writer_.add_input(source);
    writer_.add_output(reshaped);
    parse_node(writer_, reshape, info);
    return reshaped;
  }

  /// Makes a node of a layer that computes something.
  constexpr void connect(const Layer& layer, Index position) noexcept {
    if (layer.is_port() || layer.kind == ArmnnLayer::Constant) return;
    const OperatorId id{Format::Armnn, static_cast<std::int32_t>(layer.function())};
    if (!writer_.begin_node(id, position, layer.name())) return;
    const Index first_edge = writer_.node().first_edge;
    const auto inputs = layer.base.vector<fb::Table>(layer_base::input_slots);
    for (Index i = 0; i < inputs.size(); ++i) writer_.add_input(none);
    // Older files keep weights and biases in the layer.
    if (inputs.size() == 1 && writer_.node().op->signature->weights_slot == 1)
      for (const int slot : {layer::weights, layer::biases})
        if (layer.table.has(slot))
          writer_.add_input(add_constant(writer_, layer.table.table(slot), {}, file_));
    const Index outputs = layer.base.vector<fb::Table>(layer_base::output_slots).size();
    for (Index i = 0; i < outputs; ++i)
      writer_.add_output(tensor_of({layer.index(), static_cast<std::uint32_t>(i)}));
    parse_node(writer_, id, layer.table.table(layer::descriptor), versions_);

    // Slots come in any order, and may add nodes of their own, so they are filled in last.
    for (Index i = 0; i < inputs.size() && writer_.ok(); ++i) {
      const Index slot = inputs[i].get<std::int32_t>(input_slot::index);
      const std::int32_t source = source_of(inputs[i], position);
      if (slot < 0 || slot >= inputs.size())
        writer_.fail(Error::OutOfRange, Subject::Input).expecting(inputs.size() - 1, slot);
      else if (!writer_.counting())
        writer_.graph().edges[first_edge + slot] = source;
    }
  }

  constexpr void add_port(const Layer& layer, Index position) noexcept {
    if (writer_.has_unsupported()) return;
    if (layer.kind == ArmnnLayer::Input)
      writer_.add_port(writer_.graph().inputs, {tensor_of({layer.index(), 0}), layer.name()});
    if (layer.kind != ArmnnLayer::Output) return;
    const auto slot_tables = layer.base.vector<fb::Table>(layer_base::input_slots);
    const std::int32_t source =
        source_of(slot_tables.empty() ? fb::Table{} : slot_tables[0], position);
    writer_.add_port(writer_.graph().outputs, {source, layer.name()});
  }

  constexpr void add_ports_by_binding_id() noexcept {
    std::int64_t previous = -1;
    for (const Keyed& row : lookup_.rows()) {
      const Kind kind{static_cast<std::uint8_t>(row.key >> 56)};
      const bool is_port = kind == Kind::Input || kind == Kind::Output;
      if (std::exchange(previous, row.key) == row.key)
        writer_.fail(Error::Repeated, is_port ? Subject::BindingId : Subject::SourceSlot);
      if (is_port && writer_.ok()) add_port(Layer{layers_[row.value]}, row.value);
    }
    check_listed_ids(graph::input_ids, Kind::Input, Kind::InputIndex);
    check_listed_ids(graph::output_ids, Kind::Output, Kind::OutputIndex);
  }

  /// The file lists its inputs and outputs a second time: by binding id, or in old files by index.
  constexpr void check_listed_ids(int list, Kind by_binding, Kind by_index) noexcept {
    const bool lists_bindings = versions_.get<std::uint32_t>(feature_versions::binding_ids) != 0;
    for (const std::int32_t id : root_.vector<std::int32_t>(list))
      if (lookup_.find(lists_bindings ? key(by_binding, ordered(id))
                                      : key(by_index, static_cast<std::uint32_t>(id))) == none)
        writer_.fail(Error::Missing, Subject::BindingId).given(id);
  }

  GraphWriter& writer_;
  const Byte* file_;
  fb::Table root_;
  fb::Table versions_;
  fb::Vector<fb::Table> layers_;
  KeyIndex lookup_;
};

}  // namespace windrow::detail::armnn
