/// \file
/// Decides which derived constants are kept. One that nothing reads is never made, and equal ones
/// are made once: a filter is packed once, however many nodes use it.
#pragma once

#include <windrow/graph/plan.hpp>
#include <windrow/graph/turns.hpp>

namespace windrow::detail {

/// Marks the derived buffers that the recipes of those in use read.
constexpr void find_needed_recipes(Plan& plan) noexcept {
  for (Index index = plan.recipes.size; index-- > 0;) {
    if (!plan.result_of(plan.recipes[index]).used) continue;
    for (const Operand& input : plan.reads(plan.recipes[index]))
      if (input.buffer != none && plan.buffers[input.buffer].space == Space::Derived)
        plan.buffers[input.buffer].used = true;
  }
}

/// Finds equal recipes with a hash table that lives in the plan: a recipe's `scratch` heads a
/// bucket, and its result's `above` continues it.
class RecipeIndex {
 public:
  /// Gives the buffer of an earlier, equal recipe; or enters this one, and gives `none`.
  static constexpr std::int32_t find_twin(Plan& plan, const Step& recipe) noexcept {
    const RecipeIndex index{plan};
    const auto buckets = static_cast<std::uint32_t>(plan.recipes.size);
    std::int32_t& head = plan.recipes[static_cast<Index>(index.hash(recipe) % buckets)].scratch;
    std::int32_t other = head;
    for (Index looked = 0; other != none && looked < search_limit; ++looked) {
      if (index.equal(recipe, plan.recipes[plan.buffers[other].first])) return other;
      other = plan.buffers[other].above;
    }
    plan.result_of(recipe).above = std::exchange(head, plan.writes(recipe)[0].buffer);
    return none;
  }

 private:
  /// Keeps the time linear for a file whose recipes are made to collide.
  static constexpr Index search_limit = 32;

  constexpr explicit RecipeIndex(const Plan& plan) noexcept : plan_{plan} {}

  /// Constants of equal content have equal `where`, and so do derived ones that were placed.
  [[nodiscard]] constexpr std::uint32_t hash(const Step& recipe) const noexcept {
    std::uint32_t hash = 0;
    const Byte* const parameters = plan_.parameters.data + recipe.parameters;
    for (Index i = 0; i < recipe.parameter_bytes; ++i) hash = mixed(hash, parameters[i]);
    for (const Operand& input : plan_.reads(recipe))
      if (input.buffer != none)
        hash = mixed(hash, plan_.buffers[input.buffer].where + input.offset);
    return hash ^ hash >> 15;
  }

  [[nodiscard]] constexpr bool equal(const Operand& a, const Operand& b) const noexcept {
    if (a.buffer == none || b.buffer == none) return a.buffer == b.buffer;
    const Buffer& left = plan_.buffers[a.buffer];
    const Buffer& right = plan_.buffers[b.buffer];
    return a.offset == b.offset && left.space == right.space && left.where == right.where &&
           left.bytes == right.bytes &&
           (a.buffer == b.buffer || is_same_address(left.data, right.data));
  }

  [[nodiscard]] constexpr bool equal(const Step& a, const Step& b) const noexcept {
    if (a.units != b.units || a.inputs != b.inputs || a.parameter_bytes != b.parameter_bytes ||
        plan_.result_of(a).bytes != plan_.result_of(b).bytes)
      return false;
    for (Index i = 0; i < a.inputs; ++i)
      if (!equal(plan_.operands[a.first_operand + i], plan_.operands[b.first_operand + i]))
        return false;
    return same_bytes(plan_.parameters.data + a.parameters, plan_.parameters.data + b.parameters,
                      static_cast<std::size_t>(a.parameter_bytes)) &&
           is_same_address(a.run, b.run);
  }

  const Plan& plan_;
};

/// Only `Planner::derive` leads to `RecipeIndex`, so a loader without it does not link that.
using TwinFinder = std::int32_t (*)(Plan&, const Step& recipe);

constexpr std::int32_t find_no_twin(Plan& /*plan*/, const Step& /*recipe*/) noexcept {
  return none;
}

/// The buffer that holds the bytes of a constant or derived one: itself, or its earlier twin.
constexpr std::int32_t holder_of(const Plan& plan, std::int32_t index) noexcept {
  return plan.buffers[index].host == none ? index : plan.buffers[index].host;
}

/// Visits the holder of each constant that a step or the starting state reads, perhaps repeatedly.
constexpr void for_each_constant_read(const Plan& plan, const auto& visit) {
  const auto offer = [&](std::int32_t index) {
    if (index == none || plan.buffers[index].bytes == 0) return;
    const Space space = plan.buffers[index].space;
    if (space == Space::Constant || space == Space::Derived) visit(holder_of(plan, index));
  };
  for (const Step& step : plan.steps)
    for (const Operand& operand : plan.reads(step)) offer(operand.buffer);
  for (const Buffer& buffer : plan.buffers)
    if (buffer.space == Space::State) offer(buffer.host);
}

/// Gives the needed derived buffers their offsets, and so `plan.derived` its size.
constexpr void place_recipes(Plan& plan, Turns& turns, TwinFinder find_twin) noexcept {
  if (turns.take_one(plan.recipes.size / 2)) find_needed_recipes(plan);
  const Range recipes = turns.take(plan.recipes.size, 10);
  for (Index index = recipes.begin; index < recipes.end; ++index) {
    Buffer& result = plan.result_of(plan.recipes[index]);
    if (!result.used) continue;
    result.host = find_twin(plan, plan.recipes[index]);
    result.where = result.host == none ? plan.derived.claim(result.bytes, tensor_alignment)
                                       : plan.buffers[result.host].where;
  }
}

}  // namespace windrow::detail
