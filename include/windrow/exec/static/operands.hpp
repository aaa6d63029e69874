/// \file
/// Where the operands of a compiled plan lie, in terms that hold no pointer into the plan or the
/// file.
#pragma once

#include <windrow/exec/static/constants.hpp>

namespace windrow::detail {

struct StaticOperand {
  Space space = Space::Arena;
  std::int32_t buffer = none;  ///< `none` if it is absent or empty.
  Index where = 0;
  Index offset = 0;
  Index unit_bytes = 0;  ///< Of an element of a tile, or of a row of a window.
  Cadence window{};      ///< If it is one, in the arena.
};

constexpr StaticOperand static_operand(const Plan& plan, Operand operand) noexcept {
  if (operand.buffer == none || plan.buffers[operand.buffer].bytes == 0) return {};
  const Buffer& buffer = plan.buffers[operand.buffer];
  const Space space = buffer.space;
  if (space == Space::Constant || space == Space::Derived)
    return {space, holder_of(plan, operand.buffer), 0, operand.offset};
  const Index before = space == Space::Output ? plan.inputs.size : 0;
  return {space, operand.buffer, before + buffer.where, operand.offset, buffer.element_bytes};
}

/// For constant expressions only. Clang 14 cannot nest such functions if they are `consteval`.
template <typename Input>
struct StaticOperands {
  static constexpr const Plan& plan = compiled_plan<Input>.plan;

  static constexpr BandStep band_step(Index step) noexcept {
    return compiled_plan<Input>.band_step(step);
  }

  /// Operand `slot` of a step, counting its inputs and then its outputs.
  static constexpr StaticOperand operand(Index step, Index slot) noexcept {
    return within(band_step(step).leader, plan.operands[plan.steps[step].first_operand + slot]);
  }
  static constexpr StaticOperand input(Index step, Index slot) noexcept {
    return slot < plan.steps[step].inputs ? operand(step, slot) : StaticOperand{};
  }
  static constexpr StaticOperand output(Index step) noexcept {
    return plan.steps[step].outputs > 0 ? operand(step, plan.steps[step].inputs) : StaticOperand{};
  }

  static constexpr StaticOperand scratch(Index step) noexcept {
    const std::int32_t leader = band_step(step).leader;
    if (leader == none) return static_operand(plan, {plan.steps[step].scratch});
    return {Space::Arena, 0, room_of(leader) + band_step(leader).scratch};
  }

  /// As the steps of the band that `leader` leads see it.
  static constexpr StaticOperand within(std::int32_t leader, Operand operand) noexcept {
    StaticOperand at = static_operand(plan, operand);
    if (leader == none || at.buffer == none) return at;
    if (operand.buffer == band_step(leader).overlap.input)
      at.where = room_of(leader) + band_step(leader).overlap.lead;
    if (at.space != Space::Tile) return at;
    Cadence window = band_step(leader).supply;
    for (Index step = leader; step < leader + plan.steps[leader].group; ++step)
      if (plan.writes(plan.steps[step])[0].buffer == at.buffer) window = band_step(step).cadence;
    return {Space::Arena,
            at.buffer,
            room_of(leader) + at.where,
            0,
            plan.buffers[at.buffer].bytes / window.rows,
            window};
  }

 private:
  /// What a band's own offsets count from.
  static constexpr Index room_of(std::int32_t leader) noexcept {
    const Step& step = plan.steps[leader];
    return band_step(leader).overlap.input == none
               ? plan.buffers[step.scratch].where
               : plan.result_of(plan.steps[leader + step.group - 1]).where;
  }
};

}  // namespace windrow::detail
