/// \file
/// Rewrites of a plan's steps that save time or memory and change no result. Each is linear.
#pragma once

#include <windrow/graph/plan.hpp>

namespace windrow::detail {

/// The most steps that take turns on one tile.
inline constexpr std::int32_t max_group = 16;

/// The scratch of one group: half a level-1 cache on hosts, and little where RAM is scarce.
inline constexpr Index tile_budget = is_roomy ? 16 * 1024 : 1024;

/// Removes the steps that no output, state or check depends on, and each copy into an output that
/// the source's producer can make needless by writing there itself.
constexpr void drop_needless_steps(Plan& plan) noexcept {
  for (const Value& output : plan.outputs) plan.buffers[output.place.buffer].used = true;
  Index kept = plan.steps.size;
  for (Index index = plan.steps.size; index-- > 0;) {
    const Step& step = plan.steps[index];
    const Operand* const first = plan.operands.data + step.first_operand;
    const Operand* const end = first + step.inputs + step.outputs;
    bool needed = step.can_fail || is_marker(step.role);
    for (const Operand* output = first + step.inputs; output != end; ++output)
      needed = needed || (output->buffer != none && plan.buffers[output->buffer].used);
    if (!needed || step.units == 0) continue;
    for (const Operand* operand = first; operand != end; ++operand)
      if (operand->buffer != none) plan.buffers[operand->buffer].used = true;

    if (step.role == Role::Delivery && first->fills_buffer) {
      const std::int32_t result = first->buffer;
      Buffer& target = plan.result_of(step);
      if (Buffer& source = plan.buffers[result]; source.space == Space::Arena) {
        source.space = Space::Output;
        source.where = target.where;
        target.used = false;
        plan.outputs[target.where].place.buffer = result;
        continue;
      }
    }
    plan.steps[--kept] = step;
  }
  plan.steps.drop_front(kept);
}

/// Sets each buffer's `first` and `last`. The steps of a group count as one, the first of them.
constexpr void find_lifetimes(Plan& plan) noexcept {
  for (Buffer& buffer : plan.buffers)
    if (buffer.space != Space::Derived) buffer.first = buffer.last = none;
  for (std::int32_t index = 0, now = 0; index < plan.steps.size; ++index) {
    const Step& step = plan.steps[index];
    if (step.group != 0) now = index;
    const Operand* const operands = plan.operands.data + step.first_operand;
    for (std::int32_t slot = 0; slot < step.inputs + step.outputs; ++slot) {
      if (operands[slot].buffer == none) continue;
      Buffer& buffer = plan.buffers[operands[slot].buffer];
      if (slot >= step.inputs && buffer.first == none) buffer.first = now;
      buffer.last = now;
    }
  }
}

/// How many steps from `first` on can take turns on tiles: they are pointwise, equally long, and
/// read each other's results only at the element that they are writing.
constexpr std::int32_t fusable_steps(const Plan& plan, std::int32_t first) noexcept {
  std::int32_t count = 0;
  for (; count < max_group && first + count < plan.steps.size; ++count) {
    const Step& step = plan.steps[first + count];
    if (!step.pointwise || step.units != plan.steps[first].units) break;
    for (const Operand& input : plan.reads(step))
      if (const Buffer& buffer = plan.buffers[input.buffer];
          buffer.space != Space::Derived && buffer.first >= first && !input.fills_buffer)
        return count;
  }
  return count;
}

/// Makes tiles of the buffers that live and die within `count` steps from `first`. Tiles whose
/// lives do not overlap share a slot of the scratch.
constexpr void fuse(Plan& plan, std::int32_t first, std::int32_t count) noexcept {
  const Buffer* tenant[max_group]{};
  Index slot_count = 0;
  Index element_bytes = 0;
  for (std::int32_t index = first; index < first + count; ++index) {
    Buffer& buffer = plan.result_of(plan.steps[index]);
    if (buffer.space != Space::Arena || buffer.first != index || buffer.last >= first + count)
      continue;
    const auto is_free = [&](const Buffer& other) {
      return other.last < index ||
             (other.last == index && other.element_bytes == buffer.element_bytes);
    };
    for (buffer.where = 0; buffer.where < slot_count && !is_free(*tenant[buffer.where]);)
      ++buffer.where;
    tenant[buffer.where] = &buffer;
    buffer.space = Space::Tile;
    slot_count = max_of(slot_count, buffer.where + 1);
    element_bytes = max_of<Index>(element_bytes, buffer.element_bytes);
  }
  if (slot_count == 0) return;

  Step& leader = plan.steps[first];
  const Index fitting = tile_budget / max_of<Index>(slot_count, 2) / element_bytes;
  leader.group = static_cast<std::uint8_t>(count);
  leader.tile =
      static_cast<std::int32_t>(min_of(max_of<Index>(fitting / 64 * 64, 16), leader.units));
  const Index slot_bytes = align_up(leader.tile * element_bytes, tensor_alignment);
  leader.scratch = plan.buffers.push({.bytes = slot_count * slot_bytes});
  for (std::int32_t index = first; index < first + count; ++index) {
    Buffer& buffer = plan.result_of(plan.steps[index]);
    if (buffer.space == Space::Tile && buffer.first == index) buffer.where *= slot_bytes;
    if (index == first) continue;
    plan.steps[index].group = 0;
    leader.cost_per_unit += plan.steps[index].cost_per_unit;
  }
}

/// Fuses runs of pointwise steps, so that what passes between them never leaves the cache. Each
/// step still rounds its own result. Each group takes one more row of `Plan::buffers`.
constexpr void fuse_pointwise_steps(Plan& plan) noexcept {
  find_lifetimes(plan);
  for (std::int32_t first = 0, count = 0; first < plan.steps.size; first += count) {
    count = max_of<std::int32_t>(fusable_steps(plan, first), 1);
    if (count > 1) fuse(plan, first, count);
  }
}

}  // namespace windrow::detail
