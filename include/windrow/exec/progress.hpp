/// \file
/// Running a model a slice at a time, so that a control loop keeps its deadline.
#pragma once

#include <windrow/core/arithmetic.hpp>

namespace windrow {

namespace detail {
struct Slice;
}

/// How far a run in slices has come. A new one starts a run, and so does one whose run has ended.
///
///     windrow::Progress progress;
///     do {
///       model.run_for(progress, 10'000, input, output);
///       control();
///     } while (progress.pending());
class Progress {
 public:
  /// Whether a run has begun, and has more to do.
  [[nodiscard]] constexpr bool pending() const noexcept { return place_.pending; }

 private:
  friend struct detail::Slice;

  struct Place {
    std::int64_t loop_work = 0;
    Index step = 0;
    Index supplied = 0;  ///< Rows of a streamed input that no band takes.
    Index turn = 0;      ///< Of a band.
    Index unit = 0;
    bool is_prepared = false;     ///< The rows that must move before this step have.
    std::uint8_t generation = 0;  ///< Of the execution's bindings and plan.
    bool pending = false;
  } place_;
};

namespace detail {

/// The work that is left of one slice's budget.
struct Slice {
  /// What calling a routine costs, beyond its units.
  static constexpr Index call_cost = 96;

  Progress::Place& at;
  Index budget;
  bool is_new = true;

  constexpr Slice(Progress& progress, Index work) noexcept
      : at{progress.place_}, budget{max_of<Index>(work, 0)} {}

  /// Whether to do work that cannot be split. A slice always does something.
  constexpr bool takes(Index cost) noexcept {
    if (cost > budget && !is_new) return false;
    budget -= min_of(cost, budget);
    is_new = false;
    return true;
  }

  /// The next share of a step's units. It is empty if the slice must end.
  constexpr Range take(Index units, Index cost_per_unit, bool may_split) noexcept {
    const Index first = at.unit;
    const Index cost = max_of<Index>(cost_per_unit, 1);
    const Index affordable = max_of<Index>(budget - call_cost, 0) / cost;
    const Index count = may_split ? clamp<Index>(affordable, 1, units - first) : units - first;
    if (!takes(count <= affordable ? call_cost + count * cost : highest<Index>)) return {0, 0};
    at.unit += count;
    return {first, at.unit};
  }

  constexpr void go_to(Index step) noexcept {
    at.step = step;
    at.unit = 0;
    at.is_prepared = false;
  }

  constexpr void end_run() noexcept { at = {}; }
};

}  // namespace detail
}  // namespace windrow
