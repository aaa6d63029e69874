/// \file
/// What is left of a plan when all that only planning needs is gone. It refers to its own parts by
/// offsets, so it can be moved.
#pragma once

#include <windrow/exec/io_description.hpp>
#include <windrow/exec/run_steps.hpp>

namespace windrow::detail {

struct CompactOperand {
  enum Base : std::uint8_t { Address, Program, Memory, Sliding, Tile };

  std::uintptr_t at = 0;  ///< From its base. The memory is the state, and then the arena.
  Index tag = Address;

  /// `more` is a sliding view's offset on its track, or the size of a tile's element.
  static constexpr Index tag_of(Base base, Index more) noexcept { return 8 * more + base; }
  [[nodiscard]] constexpr Index base() const noexcept { return tag & 7; }
  [[nodiscard]] constexpr Index more() const noexcept { return tag >> 3; }
};

struct CompactStep {
  Routine run;
  const Signature* op;  ///< Null at the boundary.
  Index units;
  Index parameters;
  Index operands;  ///< Its inputs, and then its outputs.
  Index scratch;   ///< In the memory.
  std::int32_t node;
  std::uint16_t inputs;
  std::uint16_t outputs;
  std::uint16_t tile;
  std::uint8_t group;
  bool follows_update;
};

struct CompactPort {
  TensorInfo info;
  Index where;  ///< In the memory.
  Name name;
};

struct CompactState {
  Index where;
  Index bytes;
  CompactOperand initial;
  Index initial_bytes;
};

/// Its steps, its ports and its states follow it.
struct alignas(CompactStep) CompactHead {
  Index steps;
  Index inputs;
  Index outputs;
  Index states;
  Index state_bytes;

  [[nodiscard]] CompactStep* first_step() noexcept {
    return reinterpret_cast<CompactStep*>(this + 1);
  }
  [[nodiscard]] CompactPort* first_port() noexcept {
    return reinterpret_cast<CompactPort*>(first_step() + steps);
  }
  [[nodiscard]] CompactState* first_state() noexcept {
    return reinterpret_cast<CompactState*>(first_port() + inputs + outputs);
  }
};

/// One run of a program.
struct CompactFrame : Further {
  const Byte* program;
  Byte* memory;
  const CompactStep* step = nullptr;  ///< That is being called.

  CompactFrame(const Byte* bytes, Byte* state, Status* status, Course* loops) noexcept
      : Further{further_address, status, loops}, program{bytes}, memory{state} {}

  /// `scratch` and `first` matter to tiles only.
  [[nodiscard]] WINDROW_NOINLINE Byte* resolve(const CompactOperand& operand,
                                               Byte* scratch = nullptr,
                                               Index first = 0) const noexcept {
    switch (operand.base()) {
      case CompactOperand::Program: return const_cast<Byte*>(program) + operand.at;
      case CompactOperand::Memory: return memory + operand.at;
      case CompactOperand::Sliding:
        return memory + operand.at + position_on(memory + operand.at) + operand.more();
      case CompactOperand::Tile: return origin_of_tile(scratch + operand.at, first, operand.more());
      default: return reinterpret_cast<Byte*>(operand.at);  // NOLINT(*-int-to-ptr)
    }
  }

  /// All the work of the group that `leader` leads.
  void run_group(const CompactStep& leader) noexcept {
    Byte* const scratch = memory + leader.scratch;
    const Index tile = leader.group == 1 ? leader.units : leader.tile;
    for (Index first = 0; first < leader.units; first += tile)
      for (step = &leader; step != &leader + leader.group; ++step) {
        Call call{program + step->parameters,         {},  nullptr, scratch, first,
                  min_of(first + tile, leader.units), this};
        for (Index slot = min_of<Index>(step->inputs, Call::max_inputs); slot-- > 0;)
          call.inputs[slot] = resolve(operands()[slot], scratch, first);
        if (step->outputs > 0) call.output = resolve(operands()[step->inputs], scratch, first);
        step->run(call);
      }
  }

 private:
  [[nodiscard]] const CompactOperand* operands() const noexcept {
    return reinterpret_cast<const CompactOperand*>(program + step->operands);
  }

  static Byte* further_address(const Further& further, Subject side, Index slot) noexcept {
    const auto& self = static_cast<const CompactFrame&>(further);
    return self.resolve(self.operands()[side == Subject::Input ? slot : self.step->inputs + slot]);
  }
};

}  // namespace windrow::detail
