/// \file
/// Runs a compiled plan as straight-line code.
#pragma once

#include <windrow/exec/static/calls.hpp>

namespace windrow::detail {

constexpr bool has_loops(const Plan& plan) noexcept {
  for (const Step& step : plan.steps)
    if (step.role == Role::Loop) return true;
  return false;
}

/// For each of `count` steps, how many regions had begun and not ended before it.
template <Index count>
constexpr ByteArray<count> depths_of(const Plan& plan) noexcept {
  ByteArray<count> depths{};
  for (Index index = 1; index < count; ++index) {
    const Role role = plan.steps[index - 1].role;
    depths.bytes[index] = static_cast<Byte>(depths.bytes[index - 1] + (opens_region(role) ? 1 : 0) -
                                            (closes_region(role) ? 1 : 0));
  }
  return depths;
}

template <typename Input>
struct StaticSteps {
  using Calls = StaticCalls<Input>;
  static constexpr const Plan& plan = compiled_plan<Input>.plan;

  Calls calls;
  /// That loops have done.
  WINDROW_NO_UNIQUE_ADDRESS mutable std::conditional_t<has_loops(plan), std::int64_t, Ok> work{};

  WINDROW_INLINE void run() const noexcept {
    for (Index row = 0; row < Calls::rows_in_advance; ++row) calls.supply_in_advance(row);
    run_between<-1, plan.steps.size>();
  }

 private:
  static constexpr auto depths = depths_of<plan.steps.size>(plan);

  /// Runs the steps between two markers, or those of the whole plan.
  template <Index before, Index after>
  WINDROW_INLINE void run_between() const noexcept {
    run_from<before + 1>(std::make_integer_sequence<Index, after - before - 1>{});
  }

  template <Index first, Index... index>
  WINDROW_INLINE void run_from(std::integer_sequence<Index, index...> /*steps*/) const noexcept {
    // Not a fold expression: Clang limits those to 256 terms.
    [[maybe_unused]] const bool in_order[]{
        true,
        (run_group<first + index, depths.bytes[first + index] == depths.bytes[first]>(), true)...};
  }

  template <Index start>
  void run_region() const noexcept {
    constexpr Index middle = Calls::next_marker(start);
    if constexpr (plan.steps[start].role == Role::Once) {
      if (!calls.template condition<start>()) run_between<start, middle>();
    } else if constexpr (plan.steps[start].role == Role::If) {
      if (calls.template condition<start>())
        run_between<start, middle>();
      else
        run_between<middle, Calls::next_marker(middle)>();
    } else {
      run_loop<start, middle, Calls::next_marker(middle)>();
    }
  }

  template <Index start, Index test, Index end>
  WINDROW_INLINE void run_loop() const noexcept {
    do {
      run_between<start, test>();
      if (calls.has_failed() || !calls.template condition<test>()) return;
      run_between<test, end>();
    } while (!calls.has_failed() && calls.template may_repeat<end>(work));
  }

  template <Index index>
  WINDROW_INLINE void run_row(Index turn) const noexcept {
    constexpr Cadence cadence = Calls::band_step(index).cadence;
    constexpr Index units = plan.steps[index].units / cadence.rows;
    if (!cadence.has_row_in(turn)) return;
    const Index row = cadence.row_in(turn);
    calls.template slide<Calls::output(index)>(row);
    calls.template run<index>({row * units, row * units + units}, turn);
  }

  template <Index leader, Index... member>
  WINDROW_INLINE void run_band(std::integer_sequence<Index, member...> /*members*/) const noexcept {
    constexpr Index turns = Calls::band_step(leader).turns;
    for (Index turn = 0; turn < turns; ++turn) {
      calls.template supply_row<leader>(turn);
      (run_row<leader + member>(turn), ...);
    }
  }

  /// A step within a region is left to the marker that opens it.
  template <Index index, bool is_outermost>
  WINDROW_INLINE void run_group() const noexcept {
    constexpr Index group = plan.steps[index].group;
    if constexpr (group > 0 && is_outermost) {
      if (calls.has_failed()) return;
      calls.template make_way<index>();
      if constexpr (opens_region(plan.steps[index].role))
        run_region<index>();
      else if constexpr (Calls::band_step(index).turns > 0)
        run_band<index>(std::make_integer_sequence<Index, group>{});
      else
        calls.template run<index>();
    }
  }
};

}  // namespace windrow::detail
