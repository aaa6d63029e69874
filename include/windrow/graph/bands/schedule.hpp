/// \file
/// A band is a run of steps that take turns, each making a row of its result when the next ones are
/// about to need it. Of a tensor within the band only a window of the latest rows exists, and
/// nothing is computed twice. The band's result may also overwrite an input's finished rows.
#pragma once

#include <windrow/graph/reach.hpp>

namespace windrow::detail {

/// When a tensor's rows are made: row `r` in turn `lag + r * period`.
struct Cadence {
  Index rows = 0;
  Index period = 0;
  Index lag = 0;
  Index kept = 0;  ///< The rows in its window; 0 if it exists whole.

  [[nodiscard]] constexpr bool has_row_in(Index turn) const noexcept {
    return turn >= lag && (turn - lag) % period == 0 && turn < lag + rows * period;
  }
  /// The latest row by the end of `turn`, as if rows went on at both ends.
  [[nodiscard]] constexpr Index row_in(Index turn) const noexcept {
    return turn >= lag ? (turn - lag) / period : -ceil_div(lag - turn, period);
  }
  /// The row with which the window then starts.
  [[nodiscard]] constexpr Index first_kept(Index turn) const noexcept {
    const Index sliding = turn - (lag + (kept - 1) * period);
    return sliding <= 0 ? 0 : min_of(sliding / period, rows - kept);
  }
};

/// An input that is moved to the end of the room in which a band's result then grows.
struct Overlap {
  std::int32_t input = none;
  Index lead = 0;   ///< Where in that room it goes.
  Index bytes = 0;  ///< Of the room, and then of the band's scratch.
};

/// What bands add to a step.
struct BandStep {
  Reach reach;  ///< A pointwise step has that of its input's rows.
  Cadence cadence;
  std::int32_t leader = none;  ///< The first step of its band, if it is in one.
  bool is_pointwise = false;

  // For a leader.
  Index turns = 0;  ///< 0 for a step that only overlaps, and runs in one call.
  Cadence supply;   ///< Of the model's input, if that is streamed into a window.
  Overlap overlap;
  Index windows = 0;  ///< Where those start, in the scratch or else in the overlap's room.
  Index scratch = 0;  ///< The same for the steps' own scratch.
};

/// Grows a band backwards from its last step, working out when each row is due.
class BandDraft {
 public:
  static constexpr std::int32_t most_steps = 12;

  /// `steps` has each one's reach. Their cadences are overwritten.
  constexpr BandDraft(const Plan& plan, BandStep* steps, std::int32_t last) noexcept
      : plan_{plan}, steps_{steps}, first_{last}, last_{last} {
    steps_[last].cadence = {steps_[last].reach.rows, turns_per_row, 0, 0};
    add_scratch(last);
  }

  [[nodiscard]] constexpr std::int32_t first() const noexcept { return first_; }
  [[nodiscard]] constexpr bool takes_turns() const noexcept {
    return first_ != last_ || supply_.kept > 0;
  }
  [[nodiscard]] constexpr const Cadence& supply() const noexcept { return supply_; }
  [[nodiscard]] constexpr Index window_bytes() const noexcept { return window_bytes_; }
  [[nodiscard]] constexpr Index scratch_bytes() const noexcept { return scratch_bytes_; }
  /// The time that taking turns adds, as bytes that could be moved in it.
  [[nodiscard]] constexpr Index price() const noexcept { return price_; }

  /// Takes in the step before, if its result can be a window.
  constexpr bool extend() noexcept {
    const std::int32_t step = first_ - 1;
    if (step < 0 || last_ - step == most_steps || !is_tall(step) || !is_tall(last_) ||
        steps_[step].reach.width < least_width)
      return false;
    const std::int32_t result = plan_.writes(plan_.steps[step])[0].buffer;
    if (plan_.buffers[result].space != Space::Arena ||
        !add_window(result, steps_[step].reach.rows, steps_[step].cadence))
      return false;
    add_scratch(first_ = step);
    return true;
  }

  /// Makes the model's input a window too. The band must start the plan.
  constexpr bool stream() noexcept {
    const Value& input = plan_.inputs[0];
    return is_tall(last_) && add_window(input.place.buffer, rows_of_input(input), supply_);
  }

  /// With the largest input that dies in the band, if any is read only by rows.
  [[nodiscard]] constexpr Overlap overlap(bool ports_in_arena) const noexcept {
    const Buffer& result = plan_.result_of(plan_.steps[last_]);
    Overlap best;
    if (!takes_turns() && !plan_.steps[last_].has_reach) return best;
    if (result.space != Space::Arena && !(ports_in_arena && result.space == Space::Output))
      return best;
    for (std::int32_t step = first_; step <= last_; ++step)
      for (const Operand& operand : plan_.reads(plan_.steps[step])) {
        if (operand.buffer == none) continue;
        const Buffer& input = plan_.buffers[operand.buffer];
        const bool is_port = ports_in_arena && input.space == Space::Input && supply_.kept == 0;
        if ((input.space != Space::Arena && !is_port) || input.first >= first_ ||
            input.last > last_ ||
            (best.input != none && input.bytes <= plan_.buffers[best.input].bytes))
          continue;
        if (const Index lead = lead_over(operand.buffer); lead != none)
          best = {operand.buffer, lead, aligned(max_of(lead + input.bytes, result.bytes))};
      }
    return best;
  }

  static constexpr Index aligned(Index bytes) noexcept { return align_up(bytes, tensor_alignment); }

 private:
  /// Of the last step. Any usual product of strides divides it.
  static constexpr Index turns_per_row = 32 * 9 * 5;
  /// A narrower row wastes too much of a kernel's tiles and of its set-up. Only a last step,
  /// which tends to shrink a wide image, may have one.
  static constexpr Index least_width = 8;
  static constexpr Index most_rows = 1 << 14;
  static constexpr Index price_of_a_call = 1024;

  [[nodiscard]] constexpr bool is_tall(std::int32_t step) const noexcept {
    const Reach& reach = steps_[step].reach;
    return reach.rows > 1 && max_of(reach.rows, reach.span + reach.before) <= most_rows;
  }

  constexpr void add_scratch(std::int32_t step) noexcept {
    if (const std::int32_t scratch = plan_.steps[step].scratch; scratch != none)
      scratch_bytes_ = max_of(scratch_bytes_, aligned(plan_.buffers[scratch].bytes));
  }

  enum class Use { None, ByRows, Whole };

  [[nodiscard]] constexpr Use use_of(std::int32_t buffer, std::int32_t reader) const noexcept {
    const Step& step = plan_.steps[reader];
    const Operand* const operands = plan_.operands.data + step.first_operand;
    Use use = Use::None;
    for (std::int32_t slot = 0; slot < step.inputs; ++slot) {
      if (operands[slot].buffer != buffer) continue;
      const Buffer& input = plan_.buffers[buffer];
      if (!operands[slot].fills_buffer ||
          (step.has_reach ? slot != 0 : input.bytes != step.units * input.element_bytes))
        return Use::Whole;
      use = Use::ByRows;
    }
    return use;
  }

  /// Each row is made as late as its readers allow.
  constexpr bool add_window(std::int32_t buffer, Index rows, Cadence& result) noexcept {
    if (plan_.buffers[buffer].last > last_) return false;
    Cadence cadence{rows, 0, highest<Index>, 0};
    Index latest =
        lowest<Index>;  // At which a reader needs the first row of padding, or of the image.
    for (std::int32_t reader = first_; reader <= last_; ++reader) {
      const Use use = use_of(buffer, reader);
      if (use == Use::None) continue;
      const Reach& reach = steps_[reader].reach;
      const Cadence& own = steps_[reader].cadence;
      if (cadence.period == 0) cadence.period = own.period / reach.stride;
      if (use == Use::Whole || reach.input_rows != rows ||
          cadence.period * reach.stride != own.period)
        return false;
      const Index needed = own.lag + reach.before * cadence.period;
      cadence.lag = min_of(cadence.lag, needed - (reach.span - 1) * cadence.period);
      latest = max_of(latest, needed);
    }
    if (cadence.period == 0) return false;
    cadence.kept = min_of((latest - cadence.lag) / cadence.period + 1, rows);
    result = cadence;
    const Index row_bytes = plan_.buffers[buffer].bytes / rows;
    window_bytes_ += aligned(cadence.kept * row_bytes);
    const std::int64_t slid = std::int64_t{rows - cadence.kept} * (cadence.kept - 1) * row_bytes;
    price_ += static_cast<Index>(min_of<std::int64_t>(slid + rows * price_of_a_call, 1 << 20));
    return true;
  }

  /// How far above the result an input must start, so that no row is overwritten while a step still
  /// needs it; or `none`. That gap is linear in time, so it is widest at one end.
  [[nodiscard]] constexpr Index lead_over(std::int32_t buffer) const noexcept {
    const Cadence& result = steps_[last_].cadence;
    const Index result_row = plan_.result_of(plan_.steps[last_]).bytes / result.rows;
    std::int64_t lead = 0;
    for (std::int32_t reader = first_; reader <= last_; ++reader) {
      const Use use = use_of(buffer, reader);
      if (use == Use::Whole) return none;
      if (use == Use::None) continue;
      const Reach& reach = steps_[reader].reach;
      const std::int64_t input_row = plan_.buffers[buffer].bytes / reach.input_rows;
      for (const Index row : {Index{0}, result.rows - 1}) {
        const Index next =
            reader == last_ ? row : steps_[reader].cadence.row_in(row * result.period) + 1;
        const std::int64_t written = row + (takes_turns() ? 1 : 2);
        lead = max_of(lead, written * result_row - reach.first_input_row(next) * input_row);
      }
    }
    return lead < max_bytes / 4 ? aligned(static_cast<Index>(lead)) : none;
  }

  const Plan& plan_;
  BandStep* steps_;
  std::int32_t first_;
  std::int32_t last_;
  Cadence supply_;
  Index window_bytes_ = 0;
  Index scratch_bytes_ = 0;
  Index price_ = 0;
};

}  // namespace windrow::detail
