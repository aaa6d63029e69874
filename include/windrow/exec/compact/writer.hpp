/// \file
/// Writes a loaded model as a compact program: its derived constants, its folded ones, and then its
/// head and all that follows that.
#pragma once

#include <windrow/exec/compact/program.hpp>
#include <windrow/exec/model.hpp>
#include <windrow/graph/passes.hpp>

namespace windrow::detail {

class CompactWriter {
 public:
  /// `room` starts with the model's derived constants.
  CompactWriter(const ModelData& model, Table<Byte> room) noexcept
      : model_{model}, plan_{*model.plan}, pool_{room} {}

  /// How large the program is. It is whole only if there was that much room.
  [[nodiscard]] Index bytes() const noexcept { return pool_.size; }
  [[nodiscard]] Index head() const noexcept { return head_; }

  /// False for a model that is past what a step's record can count.
  bool write() noexcept {
    pool_.claim(plan_.derived.capacity);
    known_ = append(plan_.known.data, plan_.known.size);
    CompactHead head{plan_.steps.size, plan_.inputs.size, plan_.outputs.size, 0, plan_.state_bytes};
    for (const Buffer& buffer : plan_.buffers) head.states += buffer.space == Space::State ? 1 : 0;
    head_ = pool_.claim(Index{sizeof head} + head.steps * Index{sizeof(CompactStep)} +
                            (head.inputs + head.outputs) * Index{sizeof(CompactPort)} +
                            head.states * Index{sizeof(CompactState)},
                        8);
    CompactHead* const written =
        pool_.complete() ? new (pool_.data + head_) CompactHead{head} : nullptr;
    if (written != nullptr) write_ports_and_states(*written);

    Index parameters[twins_sought]{};
    for (Index index = 0; index < head.steps; ++index) {
      const Step& step = plan_.steps[index];
      const Node* const node = node_of(step);
      if ((step.inputs | step.outputs) > 0xFFFF) return false;
      const CompactStep compact{
          step.run,
          node != nullptr ? node->op->signature : nullptr,
          step.units,
          parameters[index % twins_sought] = add_parameters(index, parameters),
          add_operands(step),
          step.scratch == none ? 0 : plan_.state_bytes + plan_.buffers[step.scratch].where,
          node != nullptr ? node->number : none,
          static_cast<std::uint16_t>(step.inputs),
          static_cast<std::uint16_t>(step.outputs),
          static_cast<std::uint16_t>(step.tile),
          step.group,
          step.follows_update};
      if (written != nullptr) new (written->first_step() + index) CompactStep{compact};
    }
    return true;
  }

 private:
  /// Neighbouring layers often have the same shapes and zero points, and so the same parameters.
  static constexpr Index twins_sought = 8;
  static_assert(tile_budget / 2 <= 0xFFFF);

  [[nodiscard]] const Node* node_of(const Step& step) const noexcept {
    return step.node == none ? nullptr : &model_.graph.nodes[step.node];
  }

  Index append(const void* bytes, Index count, Index alignment = 8) noexcept {
    return pool_.append({static_cast<const Byte*>(bytes), static_cast<std::size_t>(count)},
                        alignment);
  }

  Index add_parameters(Index index, const Index (&latest)[twins_sought]) noexcept {
    const Step& step = plan_.steps[index];
    const Byte* const bytes = plan_.parameters.data + step.parameters;
    for (Index other = max_of<Index>(index - twins_sought, 0); other < index; ++other)
      if (const Step& twin = plan_.steps[other];
          twin.parameter_bytes == step.parameter_bytes &&
          same_bytes(plan_.parameters.data + twin.parameters, bytes,
                     static_cast<std::size_t>(step.parameter_bytes)))
        return latest[other % twins_sought];
    return append(bytes, step.parameter_bytes);
  }

  Index add_operands(const Step& step) noexcept {
    const Index first = pool_.claim(0, alignof(CompactOperand));
    for (Index slot = 0; slot < step.inputs + step.outputs; ++slot) {
      const CompactOperand operand = compact(plan_.operands[step.first_operand + slot]);
      append(&operand, sizeof operand, 1);
    }
    return first;
  }

  [[nodiscard]] WINDROW_NOINLINE CompactOperand compact(const Operand& operand) const noexcept {
    if (operand.buffer == none) return {};
    const Buffer& buffer = plan_.buffers[operand.buffer];
    const auto at = [&](Index base) { return static_cast<std::uintptr_t>(base + operand.offset); };
    switch (buffer.space) {
      case Space::Sliding:
        return {static_cast<std::uintptr_t>(buffer.where),
                CompactOperand::tag_of(CompactOperand::Sliding, operand.offset)};
      case Space::Tile:
        return {at(buffer.where),
                CompactOperand::tag_of(CompactOperand::Tile, buffer.element_bytes)};
      case Space::Derived: return {at(buffer.where), CompactOperand::Program};
      case Space::State: return {at(buffer.where), CompactOperand::Memory};
      case Space::Constant: break;
      default: return {at(plan_.state_bytes + buffer.where), CompactOperand::Memory};
    }
    const std::uintptr_t address = address_in(buffer, operand.offset);
    const std::uintptr_t in_known = address - reinterpret_cast<std::uintptr_t>(plan_.known.data);
    if (in_known >= static_cast<std::uintptr_t>(plan_.known.size)) return {address};
    return {in_known + static_cast<std::uintptr_t>(known_), CompactOperand::Program};
  }

  void write_ports_and_states(CompactHead& head) const noexcept {
    for (Index index = 0; index < head.inputs + head.outputs; ++index) {
      const Value& value = plan_.port(index);
      const Port& port = index < head.inputs ? model_.graph.inputs[index]
                                             : model_.graph.outputs[index - head.inputs];
      new (head.first_port() + index) CompactPort{
          value.info(), plan_.state_bytes + plan_.buffers[value.place.buffer].where, port.name};
    }
    CompactState* state = head.first_state();
    for (const Buffer& buffer : plan_.buffers)
      if (buffer.space == Space::State)
        new (state++) CompactState{buffer.where, buffer.bytes, compact({buffer.host}),
                                   plan_.buffers[buffer.host].bytes};
  }

  const ModelData& model_;
  const Plan& plan_;
  Table<Byte> pool_;
  Index known_ = 0;
  Index head_ = 0;
};

}  // namespace windrow::detail
