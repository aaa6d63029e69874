/// \file
/// Gives every intermediate tensor and every step's scratch a place in one arena.
#pragma once

#include <windrow/graph/passes.hpp>
#include <windrow/graph/plan_writer.hpp>

namespace windrow::detail {

/// Places buffers in the order of their birth, in an arena that starts out as large as the most
/// bytes that are ever live at once. Each goes against the neighbour that will live longest, and
/// the arena's ends live for ever. So a chain of layers alternates between the two ends and meets
/// that bound, which placing by size does not. The time is linear.
class MemoryPlanner {
 public:
  constexpr MemoryPlanner(Plan& plan, PlanOptions options, PlanProgress& progress) noexcept
      : plan_{plan}, buffers_{plan.buffers.data}, options_{options}, progress_{progress} {}

  /// False if the buffers together are more than can be addressed. `overlaps[step]`, if given, is
  /// the `Overlap` of the group that it leads.
  template <typename... Overlaps>
  constexpr bool run(const Overlaps&... overlaps) noexcept {
    Turns& turns = progress_.turns;
    if (turns.take_one(plan_.steps.size)) {
      find_lifetimes(plan_);
      if (options_.io_in_arena) adopt_ports();
    }
    for_each_group(3, [&](std::int32_t now) { start_group(now); });
    if (turns.take_one(2 * plan_.steps.size)) {
      (release_moved_inputs(overlaps), ...);
      if (!find_live_bound()) return false;
      for (const Value& input : plan_.inputs) place(input.place.buffer, none);
    }
    for_each_group(15, [&](std::int32_t now) {
      (place_band_result(overlaps[now], now), ...);
      place_group(now);
    });
    return true;
  }

 private:
  static constexpr std::int32_t endless = highest<std::int32_t>;
  /// How many live buffers are searched for a gap. It keeps very wide graphs linear.
  static constexpr Index search_limit = 256;

  static constexpr Index footprint(const Buffer& buffer) noexcept {
    return align_up(buffer.bytes, tensor_alignment);
  }

  constexpr void adopt_ports() noexcept {
    for (Buffer& buffer : plan_.buffers) {
      if (buffer.space == Space::Output && buffer.used) buffer.last = endless;
      if (buffer.space != Space::Input && buffer.space != Space::Output) continue;
      buffer.space = Space::Arena;
      buffer.where = 0;
    }
    for (const Value& input : plan_.inputs) buffers_[input.place.buffer].used = true;
  }

  WINDROW_INLINE constexpr void for_each_group(Index cost, const auto& visit) noexcept {
    const Range steps = progress_.turns.take(plan_.steps.size, cost);
    for (Index now = steps.begin; now < steps.end; ++now)
      if (plan_.steps[now].group != 0) visit(static_cast<std::int32_t>(now));
  }

  constexpr void start_group(std::int32_t now) noexcept {
    if (options_.optimize) work_in_place(now);
    if (plan_.steps[now].scratch == none) return;
    Buffer& scratch = buffers_[plan_.steps[now].scratch];
    scratch.used = true;
    scratch.first = scratch.last = now;
    plan_.scratch_bytes = max_of(plan_.scratch_bytes, footprint(scratch));
  }

  constexpr void place_group(std::int32_t now) noexcept {
    const Step* const leader = &plan_.steps[now];
    for (const Step* step = leader; step != leader + leader->group; ++step) {
      for (const Operand& output : plan_.writes(*step)) place(output.buffer, now);
      place(step->scratch, now);
    }
  }

  [[nodiscard]] constexpr std::int32_t result_of_group(Index leader) const noexcept {
    return plan_.writes(plan_.steps[leader + plan_.steps[leader].group - 1])[0].buffer;
  }

  /// Such an input is dead once it has moved, and the room that it moves to lasts for one group.
  constexpr void release_moved_inputs(const auto& overlaps) noexcept {
    for (std::int32_t now = 0; now < plan_.steps.size; ++now) {
      const std::int32_t input = overlaps[now].input;
      if (input == none) continue;
      buffers_[buffers_[input].host == none ? input : buffers_[input].host].last = now - 1;
      Index more = overlaps[now].bytes - footprint(buffers_[result_of_group(now)]);
      if (now == 0) more -= footprint(buffers_[input]);  // An input is counted as live in step 0.
      plan_.steps[now].growth += more;
      if (now + 1 < plan_.steps.size) plan_.steps[now + 1].growth -= more;
    }
  }

  /// A band's result outlives its scratch, so it has the first choice.
  constexpr void place_band_result(const auto& overlap, std::int32_t now) noexcept {
    if (overlap.input == none && plan_.steps[now].group == 1) return;
    const std::int32_t result = result_of_group(now);
    if (overlap.input == none) return place(result, now);
    const Index bytes = std::exchange(buffers_[result].bytes, overlap.bytes);
    place(result, now, true);
    buffers_[result].bytes = bytes;
  }

  /// Whether step `writer` of the group at `now` may overwrite `candidate`, element by element.
  [[nodiscard]] constexpr bool can_overwrite(std::int32_t candidate, std::int32_t writer,
                                             std::int32_t now) const noexcept {
    const Buffer& buffer = buffers_[candidate];
    const Buffer& output = plan_.result_of(plan_.steps[writer]);
    if (buffer.space != Space::Arena || buffer.first == now || buffer.bytes != output.bytes ||
        buffer.element_bytes != output.element_bytes ||
        buffers_[buffer.host == none ? candidate : buffer.host].last != now)
      return false;
    for (std::int32_t index = now; index < now + plan_.steps[now].group; ++index)
      for (const Operand& input : plan_.reads(plan_.steps[index]))
        if (input.buffer == candidate && (index > writer || !input.fills_buffer)) return false;
    return true;
  }

  /// Lets each result of the group at `now` take over an input that dies there.
  constexpr void work_in_place(std::int32_t now) noexcept {
    for (std::int32_t writer = now; writer < now + plan_.steps[now].group; ++writer) {
      if (!plan_.steps[writer].pointwise) continue;
      Buffer& output = plan_.result_of(plan_.steps[writer]);
      if (output.space != Space::Arena || output.first != now) continue;
      for (std::int32_t reader = now; reader <= writer; ++reader)
        for (const Operand& input : plan_.reads(plan_.steps[reader]))
          if (output.host == none && can_overwrite(input.buffer, writer, now)) {
            const std::int32_t host = buffers_[input.buffer].host;
            output.host = host == none ? input.buffer : host;
            buffers_[output.host].last = output.last;
          }
    }
  }

  static constexpr bool needs_place(const Buffer& buffer) noexcept {
    return buffer.space == Space::Arena && buffer.used && buffer.host == none;
  }

  constexpr bool find_live_bound() noexcept {
    Index live = 0;
    Index total = 0;
    for (const Buffer& buffer : plan_.buffers) {
      if (!needs_place(buffer)) continue;
      const Index bytes = footprint(buffer);
      if ((total += bytes) > max_bytes) return false;
      (buffer.first == none ? live : plan_.steps[buffer.first].growth) += bytes;
      const std::int32_t last = max_of<std::int32_t>(buffer.last, 0);
      if (last < plan_.steps.size - 1) plan_.steps[last + 1].growth -= bytes;
    }
    plan_.arena_bytes = live;
    for (const Step& step : plan_.steps)
      plan_.arena_bytes = max_of(plan_.arena_bytes, live += step.growth);
    return true;
  }

  /// A spot for a buffer: its offset, the live buffer under it, and how long its support lives.
  struct Spot {
    Index offset = 0;
    std::int32_t below = none;
    std::int32_t support = none - 1;
  };

  /// Walks up the live buffers, and unlinks those that died before `now`. A buffer that `shrinks`
  /// after its first step lies on a floor, or it would leave a gap on each side.
  constexpr Spot find_spot(Index bytes, std::int32_t now, bool shrinks) noexcept {
    Spot best;
    Spot floor{0, none, endless};
    for (Index looked = 0; looked < search_limit; ++looked) {
      std::int32_t& next = floor.below == none ? progress_.lowest : buffers_[floor.below].above;
      while (next != none && buffers_[next].last < now) next = buffers_[next].above;
      const Index ceiling = next == none ? plan_.arena_bytes : buffers_[next].where;
      const std::int32_t ceiling_life = next == none ? endless : buffers_[next].last;
      if (ceiling - floor.offset >= bytes) {
        if (floor.support > best.support) best = floor;
        if (ceiling_life > best.support && !(WINDROW_PLANS_AHEAD && shrinks))
          best = {ceiling - bytes, floor.below, ceiling_life};
      }
      if (next == none) {
        progress_.highest = floor.below;
        break;
      }
      floor = {ceiling + footprint(buffers_[next]), next, ceiling_life};
    }
    if (best.support >= none) return best;
    // No gap will do, so the arena grows.
    if (progress_.highest == none) return {};
    return {buffers_[progress_.highest].where + footprint(buffers_[progress_.highest]),
            progress_.highest};
  }

  constexpr void place(std::int32_t index, std::int32_t now, bool shrinks = false) noexcept {
    if (index == none) return;
    Buffer& buffer = buffers_[index];
    if (buffer.space == Space::Arena && buffer.host != none)
      buffer.where = buffers_[buffer.host].where;
    if (!needs_place(buffer) || buffer.first != now || buffer.placed) return;
    buffer.placed = true;
    const Spot spot = find_spot(footprint(buffer), now, shrinks);
    buffer.where = spot.offset;
    buffer.above =
        std::exchange(spot.below == none ? progress_.lowest : buffers_[spot.below].above, index);
    if (buffer.above == none) progress_.highest = index;
    plan_.arena_bytes = max_of(plan_.arena_bytes, buffer.where + footprint(buffer));
  }

  Plan& plan_;
  Buffer* buffers_;
  PlanOptions options_;
  PlanProgress& progress_;
};

}  // namespace windrow::detail
