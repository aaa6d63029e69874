/// \file
/// Calls one step of a compiled plan. Each routine is called as a constant, so only those that the
/// model uses are linked.
#pragma once

#include <windrow/exec/run_steps.hpp>
#include <windrow/exec/static/memory.hpp>
#include <windrow/exec/static/operands.hpp>
#include <windrow/kernels/movement/lines.hpp>

namespace windrow::detail {

/// Whether any step of a plan can fail.
constexpr bool can_fail(const Plan& plan) noexcept {
  for (const Step& step : plan.steps)
    if (step.can_fail) return true;
  return false;
}

/// The first port of a model whose input is streamed.
struct RowSupply {
  void* callable;
  void (*write)(void* callable, Index row, Byte* to);
};

/// The plan may be named only in constant expressions, and a local constant may hold no pointer
/// into it: without optimisation, that would be linked.
template <typename Input>
struct StaticCalls : StaticOperands<Input> {
  using Operands = StaticOperands<Input>;
  static constexpr const Plan& plan = compiled_plan<Input>.plan;

  PlacesOf<Input> places;
  const void* const* ports;  ///< The inputs, and then the outputs.
  Status* refusal;           ///< Only if a step can fail.

  template <Index... index>
  void start_states(std::integer_sequence<Index, index...> /*buffers*/) const noexcept {
    [[maybe_unused]] const bool in_order[]{true, (start<index>(), true)...};
  }

  /// The rows of a streamed input that come before the first step, since no band takes them.
  static constexpr Index rows_in_advance =
      Input::streams && Operands::band_step(0).supply.kept == 0 ? rows_of_input(plan.inputs[0]) : 0;
  static constexpr Index row_bytes = rows_in_advance > 0 ? plan.inputs[0].place.buffer_bytes /
                                                               max_of<Index>(rows_in_advance, 1)
                                                         : 0;

  WINDROW_INLINE void supply_in_advance([[maybe_unused]] Index row) const noexcept {
    if constexpr (rows_in_advance > 0)
      supply(row, address<static_operand(plan, {plan.inputs[0].place.buffer})>() + row * row_bytes);
  }

  /// Moves the input that the band's result will overwrite to where that is safe.
  template <Index leader>
  WINDROW_INLINE void make_way() const noexcept {
    if constexpr (constexpr std::int32_t input = Operands::band_step(leader).overlap.input;
                  input != none) {
      constexpr Index bytes = align_up(plan.buffers[input].bytes, tensor_alignment);
      move_lines(address<Operands::within(leader, {input})>(),
                 address<static_operand(plan, {input})>(), bytes);
    }
  }

  template <Index leader>
  WINDROW_INLINE void supply_row(Index turn) const noexcept {
    constexpr Cadence cadence = Operands::band_step(leader).supply;
    if constexpr (cadence.kept > 0) {
      if (!cadence.has_row_in(turn)) return;
      constexpr StaticOperand input = Operands::within(leader, {plan.inputs[0].place.buffer});
      const Index row = cadence.row_in(turn);
      slide<input>(row);
      supply(row, places.arena() + input.where + min_of(row, cadence.kept - 1) * input.unit_bytes);
    }
  }

  /// Makes room in a window, if `at` is one, for its row number `row`.
  template <StaticOperand at>
  WINDROW_INLINE void slide(Index row) const noexcept {
    if constexpr (at.window.kept > 1) {
      if (row < at.window.kept) return;
      Byte* const window = places.arena() + at.where;
      constexpr Index bytes = (at.window.kept - 1) * at.unit_bytes;
      if constexpr (at.unit_bytes % line_bytes == 0)
        move_lines(window, window + at.unit_bytes, bytes);
      else
        move_down(window, window + at.unit_bytes, bytes);
    }
  }

  /// Does some units of a step, or of the fused group that it leads. `turn` is that of its band.
  template <Index index>
  WINDROW_INLINE void run(Range units, Index turn = 0) const noexcept {
    constexpr Index inputs = plan.steps[index].inputs;
    constexpr Index outputs = plan.steps[index].outputs;
    if constexpr (plan.steps[index].pointwise)
      run_pointwise<index>(units, std::make_integer_sequence<Index, plan.steps[index].group>{});
    else if constexpr (Operands::band_step(index).is_pointwise)
      run_pointwise_apart<index>(units, turn);
    else if constexpr (inputs > Call::max_inputs || outputs > 1 || plan.steps[index].can_fail)
      call_further<index>(units, std::make_integer_sequence<Index, inputs + outputs>{});
    else
      call<index>(scratch_of<index>(), units, turn);
  }

  /// All of them.
  template <Index index>
  WINDROW_INLINE void run() const noexcept {
    constexpr Index units = plan.steps[index].units;
    if constexpr (plan.steps[index].pointwise)
      run_pointwise<index>(std::make_integer_sequence<Index, plan.steps[index].group>{});
    else if constexpr (plan.steps[index].inputs == 1 && !plan.steps[index].can_fail)
      run_apart<index>(places, ports);
    else
      run<index>({0, units});
  }

  template <Index marker>
  [[nodiscard]] WINDROW_INLINE bool condition() const noexcept {
    return *address<Operands::input(marker, 0)>() != 0;
  }

  [[nodiscard]] WINDROW_INLINE bool has_failed() const noexcept {
    constexpr bool may_fail = can_fail(plan);
    return may_fail && !refusal->ok();
  }

  /// Adds a pass of the loop that `end` closes to `work`. False, with a refusal, past the cap.
  template <Index end>
  WINDROW_INLINE bool may_repeat(std::int64_t& work) const noexcept {
    constexpr auto cap =
        static_cast<std::int64_t>(min_of<std::uint64_t>(Input::work_cap, most_work));
    constexpr std::int64_t pass = leap_of(plan, end).work;
    if ((work += pass) <= cap) return true;
    *refusal = past_work_cap(cap, work);
    blame<end>();
    return false;
  }

  static constexpr Index next_marker(Index marker) noexcept {
    return marker + static_cast<Index>(leap_of(plan, marker).distance);
  }

 private:
  static Byte* writable(const void* bytes) noexcept {
    return static_cast<Byte*>(const_cast<void*>(bytes));
  }

  void supply(Index row, Byte* to) const noexcept {
    const auto& source = *static_cast<const RowSupply*>(ports[0]);
    source.write(source.callable, row, to);
  }

  /// `when` is the first unit of a tile, or the turn of a band.
  template <StaticOperand at>
  [[nodiscard]] WINDROW_INLINE Byte* address(Byte* scratch = nullptr,
                                             Index when = 0) const noexcept {
    if constexpr (at.buffer == none)
      return nullptr;
    else if constexpr (at.window.kept > 0)
      return origin_of_tile(places.arena() + at.where, Cadence{at.window}.first_kept(when),
                            at.unit_bytes);
    else if constexpr (at.space == Space::Arena)
      return places.arena() + at.where + at.offset;
    else if constexpr (at.space == Space::State)
      return places.state() + at.where + at.offset;
    else if constexpr (at.space == Space::Sliding)
      return places.state() + at.where + position_on(places.state() + at.where) + at.offset;
    else if constexpr (at.space == Space::Tile)
      return origin_of_tile(scratch + at.where, when, at.unit_bytes);
    else if constexpr (at.space == Space::Input || at.space == Space::Output)
      return writable(ports[at.where]) + at.offset;
    else
      return writable(places.template constant<at.buffer>()) + at.offset;
  }

  template <Index index>
  WINDROW_INLINE void start() const noexcept {
    if constexpr (plan.buffers[index].space == Space::State) {
      constexpr std::int32_t initial = plan.buffers[index].host;
      constexpr Index bytes = plan.buffers[index].bytes;
      constexpr Index initial_bytes = plan.buffers[initial].bytes;
      repeat_into(address<static_operand(plan, {index})>(), bytes,
                  address<static_operand(plan, {initial})>(), initial_bytes);
    }
  }

  template <Index index>
  [[nodiscard]] WINDROW_INLINE Byte* scratch_of() const noexcept {
    return address<Operands::scratch(index)>();
  }

  /// Not forced inline: GCC 12's `flatten` does not look through a function that is.
  template <Index index>
  void call(Byte* scratch, Range units, Index when,
            const Further* further = nullptr) const noexcept {
    constexpr Routine routine = plan.steps[index].run;
    static_assert(Call::max_inputs == 4);
    routine({static_parameters<Input, index>.bytes,
             {address<Operands::input(index, 0)>(scratch, when),
              address<Operands::input(index, 1)>(scratch, when),
              address<Operands::input(index, 2)>(scratch, when),
              address<Operands::input(index, 3)>(scratch, when)},
             address<Operands::output(index)>(scratch, when),
             scratch,
             units.begin,
             units.end,
             further});
  }

  /// A routine without weights tends to be inlined. This keeps its variables off the stack that the
  /// filters, which go deepest, stand on.
  template <Index index>
  WINDROW_NOINLINE static void run_apart(PlacesOf<Input> places,
                                         const void* const* ports) noexcept {
    constexpr Index units = plan.steps[index].units;
    StaticCalls{{}, places, ports, nullptr}.run<index>({0, units});
  }

  /// For a step that has more operands than a `Call` holds, or that can fail.
  template <Index index, Index... slot>
  void call_further(Range units, std::integer_sequence<Index, slot...> /*all*/) const noexcept {
    constexpr Index inputs = plan.steps[index].inputs;
    Byte* const addresses[]{address<Operands::operand(index, slot)>()..., nullptr};
    const ListedOperands further{addresses, inputs, refusal};
    call<index>(scratch_of<index>(), units, 0, &further);
    if constexpr (plan.steps[index].can_fail)
      if (!refusal->ok()) blame<index>();
  }

  template <Index step>
  void blame() const noexcept {
    constexpr std::int32_t node = plan.steps[step].node;
    constexpr bool follows_update = plan.steps[step].follows_update;
    refusal->state_changed = follows_update;
    constexpr std::int32_t number = compiled_graph<Input>.nodes[node].number;
    constexpr std::string_view name = compiled_graph<Input>.nodes[node].op->signature->name;
    refusal->in_node(number).operator_name = name;
    refusal->node_name = {StaticNodeName<Input, node>::text.bytes,
                          StaticNodeName<Input, node>::size};
  }

  // These inline everything, so that the constant loops and arithmetic of pointwise steps leave
  // just the one row loop that each of them takes.

  template <Index leader, Index... member>
  [[gnu::flatten]] void run_pointwise(
      Range units, std::integer_sequence<Index, member...> /*members*/) const noexcept {
    constexpr Index tile = plan.steps[leader].tile;
    Byte* const scratch = scratch_of<leader>();
    if constexpr (sizeof...(member) == 1)
      call<leader>(scratch, units, 0);
    else
      for (Index first = units.begin; first < units.end; first += tile)
        (call<leader + member>(scratch, {first, min_of(first + tile, units.end)}, first), ...);
  }

  template <Index leader, Index... member>
  [[gnu::flatten]] void run_pointwise(
      std::integer_sequence<Index, member...> /*members*/) const noexcept {
    constexpr Index units = plan.steps[leader].units;
    constexpr Index tile = sizeof...(member) == 1 ? units : plan.steps[leader].tile;
    Byte* const scratch = scratch_of<leader>();
    for (Index first = 0; first < units; first += tile)
      (call<leader + member>(scratch, {first, min_of(first + tile, units)}, first), ...);
  }

  template <Index index>
  [[gnu::flatten]] WINDROW_NOINLINE void run_pointwise_apart(Range units,
                                                             Index turn) const noexcept {
    call<index>(nullptr, units, turn);
  }
};

}  // namespace windrow::detail
