/// \file
/// Reading and assigning a variable are planned as copies. These passes remove the copies that
/// change no result. Each is linear, and only a plan with state or regions links them.
#pragma once

#include <windrow/graph/passes.hpp>
#include <windrow/graph/pointwise.hpp>
#include <windrow/graph/regions.hpp>
#include <windrow/graph/sliding.hpp>

namespace windrow::detail {

constexpr bool is_state(const Buffer& buffer) noexcept {
  return buffer.space == Space::State || buffer.space == Space::Sliding;
}

/// Both passes sweep backwards. Meanwhile a buffer's `above` is, in the arena, the last step that
/// writes it; and for state, the nearest step ahead that the pass must take care of.
class StateCopies {
 public:
  constexpr StateCopies(Plan& plan, const OperatorSet& operators) noexcept
      : plan_{plan}, operators_{operators} {}

  constexpr void remove() noexcept {
    find_lifetimes(plan_);
    read_in_place();
    find_lifetimes(plan_);
    slide_windows();
    shorten_copies();
    place_state();
  }

 private:
  /// A step that copies neighbouring bytes; `bytes` is 0 for any other.
  struct Copy {
    Operand from{};
    Operand to{};
    Index bytes = 0;
  };

  [[nodiscard]] constexpr Copy as_copy(const Step& step) const noexcept {
    bool copies = false;
    for (const Routine copy : operators_.copy) copies = copies || is_same_address(step.run, copy);
    if (!copies) return {};
    const Byte* const parameters = plan_.parameters.data + step.parameters;
    if (!is_one_dense_run(parameters, 1, 1)) return {};
    return {plan_.reads(step)[0], plan_.writes(step)[0], step.units * parameters[0]};
  }

  [[nodiscard]] constexpr Buffer& buffer(const Operand& operand) const noexcept {
    return plan_.buffers[operand.buffer];
  }

  constexpr void note(std::span<const Operand> operands, bool are_written,
                      std::int32_t step) const noexcept {
    for (const Operand& operand : operands) {
      if (operand.buffer == none) continue;
      Buffer& used = buffer(operand);
      if (used.space == Space::State && !used.slides) used.above = step;
      if (used.space == Space::Arena && are_written && used.above == none) used.above = step;
    }
  }

  /// Turns a copy into another step, whose parameters take no more room.
  template <typename Parameters>
  constexpr void replace(Step& step, Routine run, const Parameters& parameters) noexcept {
    store(plan_.parameters.data + step.parameters, parameters);
    step.parameter_bytes = sizeof parameters;
    step.run = run;
    step.cost_per_unit *= std::exchange(step.units, 1);
    step.pointwise = false;
  }

  /// Ends a pass. Drops the steps that have no units left, and lets `move(buffer, offset)` change
  /// where every operand and every tensor lies.
  constexpr void finish(const auto& move) noexcept {
    Index kept = 0;
    for (const Step& step : plan_.steps) {
      if (step.units == 0) continue;
      plan_.steps[kept++] = step;
      Operand* const first = plan_.operands.data + step.first_operand;
      for (Operand* at = first; at != first + step.inputs + step.outputs; ++at)
        if (at->buffer != none && step.role != Role::Slide) move(at->buffer, at->offset);
    }
    plan_.steps.size = kept;
    for (Index index = 0; index < plan_.tensors.capacity; ++index)
      if (Value::Place& place = plan_.tensors[index].place; place.buffer != none)
        move(place.buffer, place.offset);
    for (Buffer& each : plan_.buffers)
      if (!each.slides) each.above = none;
  }

  /// A copy of state is needless if the state does not change while the copy is in use.
  constexpr void read_in_place() noexcept {
    for (auto index = static_cast<std::int32_t>(plan_.steps.size); index-- > 0;) {
      Step& step = plan_.steps[index];
      if (const Copy copy = as_copy(step); copy.bytes > 0) {
        const Buffer& state = buffer(copy.from);
        Buffer& value = buffer(copy.to);
        if (state.space == Space::State && value.space == Space::Arena &&
            copy.bytes == state.bytes && copy.bytes == value.bytes && value.first == index &&
            value.above == none && (state.above == none || state.above > value.last)) {
          value.host = copy.from.buffer;
          value.used = false;
          step.units = 0;
        }
      }
      note(plan_.writes(step), true, index);
    }
    finish([&](std::int32_t& index, Index& /*offset*/) {
      const Buffer& value = plan_.buffers[index];
      if (value.space == Space::Arena && value.host != none) index = value.host;
    });
  }

  /// Where `opening` copies the end of a variable to the start of a window, and the only later use
  /// of the variable takes the window's end back: makes both views on one track.
  constexpr void try_sliding(std::int32_t opening, std::int32_t next_marker) noexcept {
    Step& step = plan_.steps[opening];
    const Copy past = as_copy(step);
    if (past.bytes == 0) return;
    Buffer& variable = buffer(past.from);
    Buffer& window = buffer(past.to);
    if (variable.space != Space::State || !is_given(variable.data) || variable.slides ||
        window.space != Space::Arena || window.first != opening || past.to.offset != 0 ||
        past.from.offset + past.bytes != variable.bytes)
      return;
    const std::int32_t closing = variable.above;
    if (closing != variable.last || closing > next_marker || window.above > closing) return;
    const Copy back = as_copy(plan_.steps[closing]);
    if (back.from.buffer != past.to.buffer || back.to.buffer != past.from.buffer ||
        back.bytes != variable.bytes || back.from.offset + back.bytes != window.bytes ||
        window.bytes == past.bytes || window.bytes > max_bytes / 4 ||
        window.element_bytes != variable.element_bytes)
      return;

    const Slide slide = Slide::of(past.from.offset, past.bytes, back.from.offset);
    replace(step, Slide::run, slide);
    step.role = Role::Slide;
    step.inputs = 0;
    plan_.writes(step)[0] = {past.from.buffer};
    plan_.steps[closing].units = 0;

    // The variable's row becomes the track, and the window's row the view of the variable.
    variable.slides = true;
    variable.above = past.to.buffer;
    window.space = Space::Sliding;
    window.where = slide.lead;
    window.bytes = std::exchange(variable.bytes, track_header + slide.slack + window.bytes);
  }

  constexpr void slide_windows() noexcept {
    std::int32_t next_marker = highest<std::int32_t>;
    for (auto index = static_cast<std::int32_t>(plan_.steps.size); index-- > 0;) {
      const Step& step = plan_.steps[index];
      if (is_marker(step.role)) next_marker = index;
      try_sliding(index, next_marker);
      note(plan_.reads(step), false, index);
      note(plan_.writes(step), true, index);
    }
    finish([&](std::int32_t& index, Index& offset) {
      const Buffer& old = plan_.buffers[index];
      if (old.space == Space::Sliding) offset -= old.where;
      if (old.slides) index = old.above;
    });
  }

  /// Streams and loops make many small copies, which take less time than the strided copy takes to
  /// start. One that may be fused or done in place is left alone.
  constexpr void shorten_copies() noexcept {
    constexpr Index longest = 16 * 1024;
    for (Step& step : plan_.steps)
      if (const Copy copy = as_copy(step);
          copy.bytes > 0 && copy.bytes <= longest && !step.pointwise)
        replace(step, copy_short_run, copy.bytes);
  }

  constexpr void place_state() noexcept {
    plan_.state_bytes = 0;
    for (Buffer& state : plan_.buffers) {
      if (state.space != Space::State) continue;
      state.where = plan_.state_bytes;
      if (state.slides) plan_.buffers[state.above].where = state.where + track_header;
      plan_.state_bytes = min_of(state.where + align_up(state.bytes, tensor_alignment), max_bytes);
      plan_.state_key = mixed(plan_.state_key, state.bytes) | 1;
    }
  }

  Plan& plan_;
  const OperatorSet& operators_;
};

/// Sets `Step::follows_update`. What runs `Once` does not count, since it would run again.
constexpr void find_updates(Plan& plan) noexcept {
  Index depth = 0;
  Index once = none;  // The depth at which such a region began.
  Index loop = none;  // The same for the outermost loop.
  Index earliest = 0;
  for (Index index = 0; index < plan.steps.size; ++index) {
    const Step& step = plan.steps[index];
    if (loop == none) earliest = index;
    if (step.role == Role::Once && once == none) once = depth;
    if (step.role == Role::Loop && loop == none) loop = depth;
    depth += opens_region(step.role) ? 1 : closes_region(step.role) ? -1 : 0;
    if (depth == once) once = none;
    if (depth == loop) loop = none;
    for (const Operand& output : plan.writes(step)) {
      if (once != none || output.buffer == none || !is_state(plan.buffers[output.buffer])) continue;
      for (; earliest < plan.steps.size; ++earliest) plan.steps[earliest].follows_update = true;
      return;
    }
  }
}

using Rewrite = void (*)(Plan&, const OperatorSet&);

constexpr void rewrite_nothing(Plan& /*plan*/, const OperatorSet& /*operators*/) noexcept {}

[[gnu::cold]] constexpr void rewrite_state_and_regions(Plan& plan,
                                                       const OperatorSet& operators) noexcept {
  StateCopies{plan, operators}.remove();
  link_regions(plan);
  find_updates(plan);
}

}  // namespace windrow::detail
