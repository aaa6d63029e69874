/// \file
/// Runs the steps of a plan that was made at run time. Nothing here can fail or allocate.
#pragma once

#include <windrow/exec/io_description.hpp>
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
  Byte* arena = nullptr;

  /// `scratch` and `first` matter to tiles only.
  [[nodiscard]] Byte* address(const Operand& operand, Byte* scratch = nullptr,
                              Index first = 0) const noexcept {
    if (operand.buffer == none) return nullptr;
    const Buffer& buffer = plan.buffers[operand.buffer];
    const auto port = static_cast<std::size_t>(buffer.where);
    switch (buffer.space) {
      case Space::Arena: return arena + buffer.where + operand.offset;
      case Space::Tile: return origin_of_tile(scratch + buffer.where, first, buffer.element_bytes);
      case Space::Input: return static_cast<Byte*>(io.inputs[port].buffer) + operand.offset;
      case Space::Output: return static_cast<Byte*>(io.outputs[port].buffer) + operand.offset;
      case Space::Derived: return plan.derived.data + buffer.where + operand.offset;
      case Space::Constant: break;
    }
    return const_cast<Byte*>(buffer.data) + operand.offset;  // No step writes a constant.
  }

  void call(const Step& step, Byte* scratch, Range range) const noexcept {
    Call arguments{plan.parameters.data + step.parameters,
                   {},
                   address(step.output, scratch, range.begin),
                   scratch,
                   range.begin,
                   range.end};
    for (std::int32_t slot = 0; slot < step.input_count; ++slot)
      arguments.inputs[slot] = address(step.inputs[slot], scratch, range.begin);
    step.run(arguments);
  }

  /// Does a share of the work of the group that `leader` leads, as thread number `part`.
  void run_part(const Step& leader, Range share, Index part) const noexcept {
    Byte* scratch = nullptr;
    if (leader.work.scratch_bytes > 0)
      scratch = arena + (part == 0 ? plan.buffers[leader.scratch].where
                                   : plan.arena_bytes + (part - 1) * plan.scratch_bytes);
    if (leader.group == 1) return call(leader, scratch, share);
    for (Index first = share.begin; first < share.end; first += leader.tile)
      for (const Step* step = &leader; step != &leader + leader.group; ++step)
        call(*step, scratch, {first, min_of(first + leader.tile, share.end)});
  }
};

/// Runs the group of steps that `leader` leads.
using GroupRunner = void (*)(const Frame&, const Step& leader, const Scheduler&);

inline void run_on_this_thread(const Frame& frame, const Step& leader,
                               const Scheduler& /*scheduler*/) noexcept {
  frame.run_part(leader, {0, leader.work.units}, 0);
}

inline void run_on_threads(const Frame& frame, const Step& leader, const Scheduler& scheduler) {
  run_split(scheduler, leader.work.units, leader.work.cost_per_unit,
            [&](Range share, Index part) { frame.run_part(leader, share, part); });
}

/// Computes the derived constants.
inline void run_recipes(const Plan& plan) noexcept {
  for (const Step& recipe : plan.recipes)
    if (recipe.work.units > 0) Frame{plan}.call(recipe, nullptr, {0, recipe.work.units});
}

}  // namespace windrow::detail
