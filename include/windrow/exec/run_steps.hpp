/// \file
/// Runs the steps of a plan that was made at run time. Nothing here allocates.
#pragma once

#include <windrow/exec/io_description.hpp>
#include <windrow/exec/progress.hpp>
#include <windrow/graph/plan.hpp>
#include <windrow/kernels/scheduler.hpp>

namespace windrow::detail {

/// Where element 0 of a tensor would be, if the tile at `slot` holds its elements from `first` on.
/// That address lies outside the scratch, so it is formed as an integer.
inline Byte* origin_of_tile(Byte* slot, Index first, Index element_bytes) noexcept {
  return reinterpret_cast<Byte*>(reinterpret_cast<std::uintptr_t>(slot) -
                                 static_cast<std::uintptr_t>(first * element_bytes));
}

/// A plan, and the memory that its buffers lie in for one run.
struct Frame {
  const Plan& plan;
  IoDescription io{};
  Byte* state = nullptr;
  Status* refusal = nullptr;  ///< Where a step that fails says why.
  mutable Course course{};
  Byte* arena = state + plan.state_bytes;

  /// `scratch` and `first` matter to tiles only.
  [[nodiscard]] Byte* address(const Operand& operand, Byte* scratch = nullptr,
                              Index first = 0) const noexcept {
    if (operand.buffer == none) return nullptr;
    const Buffer& buffer = plan.buffers[operand.buffer];
    const auto port = static_cast<std::size_t>(buffer.where);
    switch (buffer.space) {
      case Space::Arena: return arena + buffer.where + operand.offset;
      case Space::State: return state + buffer.where + operand.offset;
      case Space::Sliding:
        return state + buffer.where + position_on(state + buffer.where) + operand.offset;
      case Space::Tile: return origin_of_tile(scratch + buffer.where, first, buffer.element_bytes);
      case Space::Input: return static_cast<Byte*>(io.inputs[port].buffer) + operand.offset;
      case Space::Output: return static_cast<Byte*>(io.outputs[port].buffer) + operand.offset;
      case Space::Derived: return plan.derived.data + buffer.where + operand.offset;
      case Space::Constant: break;
    }
    return reinterpret_cast<Byte*>(address_in(buffer, operand.offset));  // NOLINT(*-int-to-ptr)
  }

  void call(const Step& step, Byte* scratch, Range range) const noexcept {
    const Operand* const operands = plan.operands.data + step.first_operand;
    const OperandsOf further{{OperandsOf::address, refusal, &course}, *this, step};
    Call arguments{
        plan.parameters.data + step.parameters,
        {},
        step.outputs > 0 ? address(operands[step.inputs], scratch, range.begin) : nullptr,
        scratch,
        range.begin,
        range.end,
        &further};
    for (Index slot = min_of<Index>(step.inputs, Call::max_inputs); slot-- > 0;)
      arguments.inputs[slot] = address(operands[slot], scratch, range.begin);
    step.run(arguments);
  }

  /// Does a share of the work of the group that `leader` leads, as thread number `part`.
  void run_part(const Step& leader, Range share, Index part) const noexcept {
    Byte* scratch = nullptr;
    if (leader.scratch != none)
      scratch = arena + (part == 0 ? plan.buffers[leader.scratch].where
                                   : plan.arena_bytes + (part - 1) * plan.scratch_bytes);
    if (leader.group == 1) return call(leader, scratch, share);
    for (Index first = share.begin; first < share.end; first += leader.tile)
      for (const Step* step = &leader; step != &leader + leader.group; ++step)
        call(*step, scratch, {first, min_of<Index>(first + leader.tile, share.end)});
  }

  /// Whether `step`, which has just run, failed. If so, the refusal names its node.
  [[nodiscard]] bool failed_in(const Step& step, const Graph& graph) const noexcept {
    if (refusal->ok()) [[likely]]
      return false;
    blame(*refusal, graph.nodes[step.node]).state_changed = step.follows_update;
    return true;
  }

  /// How far the next step to run is from `leader`, which has just run.
  [[nodiscard]] Index advance_from(const Step& leader) const noexcept {
    return leader.group + std::exchange(course.leap, 0);
  }

  /// True if the run has ended.
  bool run_slice(Slice& slice, const Graph& graph) const noexcept {
    course.work = slice.at.loop_work;
    while (slice.at.step < plan.steps.size) {
      const Step& step = plan.steps[slice.at.step];
      const Range share = slice.take(step.units, step.cost_per_unit, !step.can_fail);
      if (share.begin == share.end) return false;
      run_part(step, share, 0);
      if (failed_in(step, graph)) return true;
      slice.at.loop_work = course.work;
      if (share.end == step.units) slice.go_to(slice.at.step + advance_from(step));
    }
    return true;
  }

 private:
  struct OperandsOf : Further {
    const Frame& frame;
    const Step& step;

    static Byte* address(const Further& further, Subject side, Index slot) noexcept {
      const auto& self = static_cast<const OperandsOf&>(further);
      const Index first = self.step.first_operand + (side == Subject::Input ? 0 : self.step.inputs);
      return self.frame.address(self.frame.plan.operands[first + slot]);
    }
  };
};

/// Runs the group of steps that `leader` leads.
using GroupRunner = void (*)(const Frame&, const Step& leader, const Scheduler&);

inline void run_on_this_thread(const Frame& frame, const Step& leader,
                               const Scheduler& /*scheduler*/) noexcept {
  frame.run_part(leader, {0, leader.units}, 0);
}

inline void run_on_threads(const Frame& frame, const Step& leader, const Scheduler& scheduler) {
  if (leader.can_fail) return run_on_this_thread(frame, leader, scheduler);
  run_split(scheduler, leader.units, leader.cost_per_unit,
            [&](Range share, Index part) { frame.run_part(leader, share, part); });
}

/// Computes the derived constants that are needed, each once.
inline void run_recipes(const Plan& plan) noexcept {
  for (const Step& recipe : plan.recipes)
    if (const Buffer& result = plan.result_of(recipe);
        result.used && result.host == none && recipe.units > 0)
      Frame{.plan = plan, .arena = nullptr}.call(recipe, nullptr, {0, recipe.units});
}

}  // namespace windrow::detail
