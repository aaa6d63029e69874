/// \file
/// Cuts a plan into bands: first to find the least peak of memory that any cut reaches, and then to
/// reach that in the least time. So only the steps around the peak pay for it.
#pragma once

#include <windrow/graph/bands/schedule.hpp>
#include <windrow/graph/memory_plan.hpp>

namespace windrow::detail {

/// The best way found to run the steps before some step.
struct BandCut {
  Index live = 0;  ///< The arena's bytes that pass from those steps to the others.
  Index peak = highest<Index>;
  Index price = highest<Index>;
  std::int32_t first = none;  ///< Of the last band.
  bool is_band = false;
  bool overlaps = false;
  bool streams = false;
};

/// Past this, the search would take a compiler too long.
inline constexpr Index most_steps_for_bands = 512;

/// Whether there is anything to search.
constexpr bool may_have_bands(const Plan& plan) noexcept {
  Index bytes = 0;
  for (const Buffer& buffer : plan.buffers)
    if ((bytes += align_up(buffer.bytes, tensor_alignment)) > max_bytes / 4) return false;
  for (const Step& step : plan.steps)
    if (step.has_reach) return plan.steps.size <= most_steps_for_bands;
  return false;
}

class BandPlanner {
 public:
  /// `steps` and `cuts` have a row for each step, and one more. With `streams`, the one input is
  /// supplied row by row.
  constexpr BandPlanner(Plan& plan, PlanOptions options, bool streams, BandStep* steps,
                        BandCut* cuts) noexcept
      : plan_{plan},
        options_{options},
        streams_{streams},
        count_{static_cast<std::int32_t>(plan.steps.size)},
        steps_{steps},
        cuts_{cuts} {}

  /// Takes a plan that is not placed yet, and places it.
  constexpr void run(PlanProgress& progress) noexcept {
    Turns& turns = progress.turns;
    if (turns.take_one(4 * count_)) find_lifetimes(plan_);
    if (turns.take_one(4 * count_)) find_reaches();
    if (turns.take_one(4 * count_)) count_live_bytes();
    for (const bool for_time : {false, true}) {
      const Range steps = turns.take(count_, 700);
      for (Index last = steps.begin; last < steps.end; ++last)
        end_with(static_cast<std::int32_t>(last), for_time);
    }
    const Range ends = turns.take(count_, 100);
    for (Index end = count_; end > count_ - ends.end; end = cuts_[end].first)
      if (end <= count_ - ends.begin && cuts_[end].is_band)
        form_band(static_cast<std::int32_t>(end));
    MemoryPlanner{plan_, options_, progress}.run(Overlaps{steps_});
  }

 private:
  struct Overlaps {
    const BandStep* steps;
    constexpr const Overlap& operator[](Index step) const noexcept { return steps[step].overlap; }
  };

  static constexpr Index aligned(Index bytes) noexcept { return BandDraft::aligned(bytes); }

  [[nodiscard]] constexpr bool is_in_arena(const Buffer& buffer) const noexcept {
    return buffer.space == Space::Arena ||
           (options_.io_in_arena &&
            (buffer.space == Space::Input || buffer.space == Space::Output));
  }

  /// The rows of the first input that has any, and that a pointwise step reads all of.
  [[nodiscard]] constexpr Reach inherited_reach(const Step& step) const noexcept {
    for (const Operand& operand : plan_.reads(step)) {
      const Buffer& input = plan_.buffers[operand.buffer];
      if (!operand.fills_buffer || input.bytes != step.units * input.element_bytes) continue;
      if (input.space == Space::Input && plan_.inputs[input.where].rank() == 4) {
        const Value& image = plan_.inputs[input.where];
        return {rows_of_input(image), image.extent(2), rows_of_input(image)};
      }
      if (input.space == Space::Arena && input.first != none &&
          steps_[input.first].reach.rows > 0) {
        const Reach& made = steps_[input.first].reach;
        return {made.rows, made.width, made.rows};
      }
    }
    return {};
  }

  /// Branches, loops and fused groups are left as they are.
  constexpr void find_reaches() noexcept {
    for (std::int32_t index = 0, depth = 0; index < count_; ++index) {
      const Step& step = plan_.steps[index];
      depth += opens_region(step.role) ? 1 : closes_region(step.role) ? -1 : 0;
      if (depth > 0 || step.group != 1 || (!step.has_reach && !step.pointwise) ||
          !plan_.writes(step)[0].fills_buffer || plan_.result_of(step).first != index)
        continue;
      steps_[index].reach = step.has_reach ? reach_of(plan_, step) : inherited_reach(step);
    }
  }

  constexpr void count_live_bytes() noexcept {
    for (const Buffer& buffer : plan_.buffers) {
      if (!is_in_arena(buffer) || !buffer.used || buffer.last == none) continue;
      cuts_[buffer.first + 1].live += aligned(buffer.bytes);
      if (buffer.space != Space::Output) cuts_[buffer.last + 1].live -= aligned(buffer.bytes);
    }
    for (std::int32_t index = 0; index < count_; ++index)
      cuts_[index + 1].live += cuts_[index].live;
    cuts_[0].peak = cuts_[0].price = 0;
  }

  /// Offers a way to run the steps from `way.first` to `last`, which has its own peak and price.
  constexpr void consider(BandCut way, std::int32_t last, bool for_time) noexcept {
    const BandCut& before = cuts_[way.first];
    BandCut& best = cuts_[last + 1];
    if (!for_time) {
      best.peak = min_of(best.peak, max_of(before.peak, way.peak));
    } else if (way.peak <= cuts_[count_].peak && before.price < best.price - way.price) {
      best = {best.live,    best.peak,  before.price + way.price, way.first, way.is_band,
              way.overlaps, way.streams};
    }
  }

  [[nodiscard]] constexpr Index result_bytes(std::int32_t index) const noexcept {
    Index bytes = 0;
    for (const Operand& operand : plan_.writes(plan_.steps[index]))
      if (operand.buffer != none)
        if (const Buffer& result = plan_.buffers[operand.buffer];
            is_in_arena(result) && result.first + plan_.steps[result.first].group > index)
          bytes += aligned(result.bytes);
    return bytes;
  }

  [[nodiscard]] constexpr bool works_in_place(std::int32_t first,
                                              std::int32_t last) const noexcept {
    if (!options_.optimize || !plan_.steps[last].pointwise) return false;
    const Buffer& result = plan_.result_of(plan_.steps[last]);
    for (std::int32_t index = first; index <= last; ++index)
      for (const Operand& operand : plan_.reads(plan_.steps[index]))
        if (const Buffer& input = plan_.buffers[operand.buffer];
            is_in_arena(input) && input.space != Space::Output && input.last == first &&
            operand.fills_buffer && input.bytes == result.bytes)
          return true;
    return false;
  }

  /// As the plan has it: one step, or a fused group.
  constexpr void consider_plain(std::int32_t last, bool for_time) noexcept {
    std::int32_t first = last;
    while (plan_.steps[first].group == 0) --first;
    if (first + plan_.steps[first].group != last + 1) return;
    const std::int32_t scratch = plan_.steps[first].scratch;
    Index peak = cuts_[first].live + (scratch == none ? 0 : aligned(plan_.buffers[scratch].bytes));
    for (std::int32_t index = first; index <= last; ++index) peak += result_bytes(index);
    if (works_in_place(first, last)) peak -= result_bytes(last);
    consider({.peak = peak, .price = 0, .first = first}, last, for_time);
  }

  constexpr void consider_band(const BandDraft& band, std::int32_t last, bool for_time) noexcept {
    const bool streams = band.supply().kept > 0;
    const Index others =
        (streams ? 0 : cuts_[band.first()].live) + band.window_bytes() + band.scratch_bytes();
    BandCut way{0, others + result_bytes(last), band.price(), band.first(), true, false, streams};
    if (band.takes_turns()) consider(way, last, for_time);
    const Overlap overlap = band.overlap(options_.io_in_arena);
    if (overlap.input == none) return;
    const Index moved = aligned(plan_.buffers[overlap.input].bytes);
    way.peak = others - moved + overlap.bytes;
    way.price += min_of<Index>(moved, 1 << 20);
    way.overlaps = true;
    consider(way, last, for_time);
  }

  constexpr void end_with(std::int32_t last, bool for_time) noexcept {
    consider_plain(last, for_time);
    if (steps_[last].reach.rows == 0) return;
    BandDraft band{plan_, steps_, last};
    do consider_band(band, last, for_time);
    while (band.extend());
    if (streams_ && band.first() == 0 && band.stream()) consider_band(band, last, for_time);
  }

  /// Makes the band that ends before step `end` one group, whose inner tensors are its scratch.
  constexpr void form_band(std::int32_t end) noexcept {
    const BandCut& cut = cuts_[end];
    BandDraft band{plan_, steps_, end - 1};
    while (band.first() != cut.first) band.extend();
    if (cut.streams) band.stream();
    BandStep& leader = steps_[cut.first];
    leader.supply = band.supply();
    if (cut.overlaps) leader.overlap = band.overlap(options_.io_in_arena);
    leader.windows = leader.overlap.bytes;
    leader.scratch = leader.windows + band.window_bytes();
    if (band.takes_turns()) count_turns(cut.first, end);

    Index where = leader.windows;
    const auto make_window = [&](Buffer& buffer, const Cadence& cadence) {
      if (cadence.kept == 0) return;
      buffer.space = Space::Tile;
      buffer.where =
          std::exchange(where, where + aligned(buffer.bytes / cadence.rows * cadence.kept));
    };
    if (cut.streams) make_window(plan_.buffers[plan_.inputs[0].place.buffer], leader.supply);
    for (std::int32_t index = cut.first; index < end; ++index) {
      Step& step = plan_.steps[index];
      make_window(plan_.result_of(step), steps_[index].cadence);
      steps_[index].leader = cut.first;
      steps_[index].is_pointwise = std::exchange(step.pointwise, false);  // Never done in place.
      step.group = static_cast<std::uint8_t>(index == cut.first ? end - cut.first : 0);
      step.scratch = none;
    }
    const Index bytes = leader.scratch + band.scratch_bytes();
    if (cut.overlaps)
      leader.overlap.bytes = bytes;
    else
      plan_.steps[cut.first].scratch = plan_.buffers.push({.bytes = bytes});
  }

  /// Leaves out the turns in which no row can be due.
  constexpr void count_turns(std::int32_t first, std::int32_t end) noexcept {
    BandStep& leader = steps_[first];
    const auto for_each_cadence = [&](const auto& visit) {
      if (leader.supply.kept > 0) visit(leader.supply);
      for (std::int32_t index = first; index < end; ++index) visit(steps_[index].cadence);
    };
    Index tick = 0;
    Index start = 0;
    for_each_cadence([&](const Cadence& cadence) {
      for (Index other = cadence.period; other != 0;) tick = std::exchange(other, tick % other);
      start = min_of(start, cadence.lag);
    });
    for_each_cadence([&](Cadence& cadence) {
      cadence.period /= tick;
      cadence.lag = (cadence.lag - start) / tick;
    });
    // A camera gives every row, whether or not it is needed.
    for (const Cadence& cadence : {leader.supply, steps_[end - 1].cadence})
      leader.turns = max_of(leader.turns, cadence.lag + (cadence.rows - 1) * cadence.period + 1);
  }

  Plan& plan_;
  PlanOptions options_;
  bool streams_;
  std::int32_t count_;
  BandStep* steps_;
  BandCut* cuts_;
};

}  // namespace windrow::detail
