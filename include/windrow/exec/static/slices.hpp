/// \file
/// Runs a compiled plan from wherever a `Progress` says, through a table with an entry for each
/// step. It serves slices and observers, and a model that uses neither links none of it.
#pragma once

#include <windrow/exec/observer.hpp>
#include <windrow/exec/progress.hpp>
#include <windrow/exec/static/calls.hpp>

namespace windrow::detail {

struct Unobserved {};

template <typename Input, typename Watcher = Unobserved>
struct StaticSlice {
  using Calls = StaticCalls<Input>;
  static constexpr const Plan& plan = compiled_plan<Input>.plan;

  Calls calls;
  Slice slice;
  Watcher* watcher = nullptr;

  void run() noexcept { run(std::make_integer_sequence<Index, plan.steps.size>{}); }

 private:
  /// Moving this many bytes counts as one unit of work.
  static constexpr Index bytes_per_work = 8;

  template <Index... index>
  void run(std::integer_sequence<Index, index...> /*steps*/) noexcept {
    static constexpr bool (*entries[])(StaticSlice&) noexcept {advance<index>..., nullptr};
    if (!std::exchange(slice.at.pending, true)) notify(Event::Kind::RunBegin);
    for (Index& row = slice.at.supplied; row < Calls::rows_in_advance; ++row) {
      if (!slice.takes(Slice::call_cost + Calls::row_bytes)) return;
      calls.supply_in_advance(row);
    }
    while (slice.at.step < Index{sizeof...(index)} && !calls.has_failed())
      if (!entries[slice.at.step](*this)) return;
    slice.end_run();
    notify(Event::Kind::RunEnd);
  }

  void notify(Event::Kind kind, Index node = none, std::string_view name = {},
              Index fused = 1) const noexcept {
    if constexpr (!std::is_same_v<Watcher, Unobserved>) report(kind, node, name, fused);
  }

  /// An event is large, so it is not left on the stack under a kernel.
  WINDROW_NOINLINE void report(Event::Kind kind, Index node, std::string_view name,
                               Index fused) const noexcept {
    (*watcher)(Event{.kind = kind, .node = node, .operator_name = name, .fused = fused});
  }

  /// As `Execution` names a group: by the last of its steps that has a node.
  static constexpr std::int32_t node_of(Index first, Index count) noexcept {
    while (count > 1 && plan.steps[first + count - 1].node == none) --count;
    return plan.steps[first + count - 1].node;
  }

  template <Index index, Index fused>
  WINDROW_INLINE void notify_of(Event::Kind kind) const noexcept {
    if constexpr (constexpr std::int32_t node = node_of(index, fused); node == none) {
      notify(kind, none, "BOUNDARY", fused);
    } else {
      constexpr Index number = compiled_graph<Input>.nodes[node].number;
      constexpr std::string_view name = compiled_graph<Input>.nodes[node].op->signature->name;
      notify(kind, number, name, fused);
    }
  }

  /// Goes on with step `index`. False if the slice has ended.
  template <Index index>
  static bool advance(StaticSlice& self) noexcept {
    constexpr std::int32_t leader = Calls::band_step(index).leader;
    constexpr Index group = plan.steps[index].group;
    if constexpr (is_marker(plan.steps[index].role)) {
      if (!self.slice.takes(Slice::call_cost / 8)) return false;
      self.slice.go_to(self.after_marker<index>() + 1);
    } else if constexpr (leader != none) {
      return self.advance_in_band<index, leader>();
    } else if constexpr (group > 0) {
      if (!self.work_on<index, group, 1>(0)) return false;
      self.slice.go_to(index + group);
    }
    return true;
  }

  /// The marker after which the run goes on.
  template <Index marker>
  Index after_marker() noexcept {
    constexpr Role role = plan.steps[marker].role;
    constexpr Index next = Calls::next_marker(marker);
    if constexpr (role == Role::If || role == Role::Test)
      return calls.template condition<marker>() ? marker : next;
    else if constexpr (role == Role::Once)
      return calls.template condition<marker>() ? next : marker;
    else if constexpr (role == Role::Repeat)
      return calls.template may_repeat<marker>(slice.at.loop_work) ? next : marker;
    else
      return role == Role::Else ? next : marker;
  }

  /// Goes on with one of a step's `rows`. True once that is done.
  template <Index index, Index fused, Index rows>
  bool work_on(Index row) noexcept {
    constexpr Index units = plan.steps[index].units / rows;
    constexpr Index cost = plan.steps[index].cost_per_unit;
    constexpr bool may_split = !plan.steps[index].can_fail;
    const auto [begin, end] = slice.take(units, cost, may_split);
    if (begin == end) return false;
    notify_of<index, fused>(Event::Kind::StepBegin);
    calls.template run<index>({row * units + begin, row * units + end}, slice.at.turn);
    notify_of<index, fused>(Event::Kind::StepEnd);
    return end == units;
  }

  template <Index index, Index leader>
  bool advance_in_band() noexcept {
    constexpr Index turns = Calls::band_step(leader).turns;
    constexpr Cadence cadence = turns > 0 ? Calls::band_step(index).cadence : Cadence{1, 1, 0, 0};
    constexpr StaticOperand result = Calls::output(index);
    constexpr std::int32_t moved = index == leader ? Calls::band_step(leader).overlap.input : none;
    constexpr Index moved_bytes = moved == none ? 0 : plan.buffers[moved].bytes;
    const Index turn = slice.at.turn;
    const bool is_due = cadence.has_row_in(turn);

    if (!slice.at.is_prepared) {
      const Index bytes =
          (turn == 0 ? moved_bytes : 0) + (is_due ? result.window.kept * result.unit_bytes : 0);
      if (!slice.takes(Slice::call_cost / 8 + bytes / bytes_per_work)) return false;
      if constexpr (index == leader) {
        if (turn == 0) calls.template make_way<leader>();
        calls.template supply_row<leader>(turn);
      }
      if (is_due) calls.template slide<result>(cadence.row_in(turn));
      slice.at.is_prepared = true;
    }
    if (is_due && !work_on<index, 1, cadence.rows>(cadence.row_in(turn))) return false;

    constexpr bool is_last = index + 1 == leader + plan.steps[leader].group;
    if (is_last) slice.at.turn = turn + 1 < turns ? turn + 1 : 0;
    slice.go_to(is_last && slice.at.turn != 0 ? leader : index + 1);
    return true;
  }
};

}  // namespace windrow::detail
