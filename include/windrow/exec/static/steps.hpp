/// \file
/// Runs a compiled plan as straight-line code. Each routine is called as a constant, so only those
/// that the model uses are linked.
#pragma once

#include <windrow/exec/run_steps.hpp>
#include <windrow/exec/static/constants.hpp>

namespace windrow::detail {

/// Where an operand lies, with nothing that points into the plan or the file.
struct StaticOperand {
  Space space = Space::Arena;
  std::int32_t buffer = none;  ///< `none` if it is absent or empty.
  Index where = 0;
  Index offset = 0;
  Index element_bytes = 0;
};

constexpr StaticOperand static_operand(const Plan& plan, Operand operand) noexcept {
  if (operand.buffer == none || plan.buffers[operand.buffer].bytes == 0) return {};
  const Buffer& buffer = plan.buffers[operand.buffer];
  const Space space = buffer.space;
  if (space == Space::Constant || space == Space::Derived)
    return {space, holder_of(plan, operand.buffer), 0, operand.offset};
  const Index before = space == Space::Output  ? plan.inputs.size
                       : space == Space::Arena ? plan.state_bytes
                                               : 0;
  return {space, operand.buffer, before + buffer.where, operand.offset, buffer.element_bytes};
}

/// Whether any step of a plan can fail.
constexpr bool can_fail(const Plan& plan) noexcept {
  for (const Step& step : plan.steps)
    if (step.can_fail) return true;
  return false;
}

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

/// The plan may be named only in constant expressions, and a local constant may hold no pointer
/// into it: without optimisation, that would be linked.
template <typename Input>
struct StaticSteps {
  static constexpr const Plan& plan = compiled_plan<Input>.plan;

  Byte* memory;              ///< The state, and then the arena.
  const void* const* ports;  ///< The inputs, and then the outputs.
  Status* refusal;           ///< Only if a step can fail.
  /// That loops have done.
  [[no_unique_address]] mutable std::conditional_t<has_loops(plan), std::int64_t, Ok> work{};

  WINDROW_INLINE void run() const noexcept { run_between<-1, plan.steps.size>(); }

  template <Index... index>
  void start_states(std::integer_sequence<Index, index...> /*buffers*/) const noexcept {
    [[maybe_unused]] const bool in_order[]{true, (start<index>(), true)...};
  }

 private:
  static constexpr bool may_fail = can_fail(plan);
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

  static constexpr Index next_marker(Index marker) noexcept {
    return marker + static_cast<Index>(leap_of(plan, marker).distance);
  }

  template <Index marker>
  [[nodiscard]] WINDROW_INLINE bool condition() const noexcept {
    return *address<input(marker, 0)>() != 0;
  }

  [[nodiscard]] WINDROW_INLINE bool has_failed() const noexcept {
    return may_fail && !refusal->ok();
  }

  template <Index start>
  void run_region() const noexcept {
    constexpr Index middle = next_marker(start);
    if constexpr (plan.steps[start].role == Role::Once) {
      if (!condition<start>()) run_between<start, middle>();
    } else if constexpr (plan.steps[start].role == Role::If) {
      if (condition<start>())
        run_between<start, middle>();
      else
        run_between<middle, next_marker(middle)>();
    } else {
      run_loop<start, middle, next_marker(middle)>();
    }
  }

  template <Index start, Index test, Index end>
  WINDROW_INLINE void run_loop() const noexcept {
    constexpr auto cap =
        static_cast<std::int64_t>(min_of<std::uint64_t>(Input::work_cap, most_work));
    constexpr std::int64_t pass = leap_of(plan, end).work;
    do {
      run_between<start, test>();
      if (has_failed() || !condition<test>()) return;
      run_between<test, end>();
      if (has_failed()) return;
    } while ((work += pass) <= cap);
    *refusal = past_work_cap(cap, work);
    blame<end>();
  }

  /// Operand `slot` of a step, counting its inputs and then its outputs.
  static consteval StaticOperand operand(Index step, Index slot) noexcept {
    return static_operand(plan, plan.operands[plan.steps[step].first_operand + slot]);
  }
  static consteval StaticOperand input(Index step, Index slot) noexcept {
    return slot < plan.steps[step].inputs ? operand(step, slot) : StaticOperand{};
  }
  static consteval StaticOperand output(Index step) noexcept {
    return plan.steps[step].outputs > 0 ? operand(step, plan.steps[step].inputs) : StaticOperand{};
  }

  static Byte* writable(const void* bytes) noexcept {
    return static_cast<Byte*>(const_cast<void*>(bytes));
  }

  template <StaticOperand at>
  [[nodiscard]] WINDROW_INLINE Byte* address(Byte* scratch = nullptr,
                                             Index first = 0) const noexcept {
    if constexpr (at.buffer == none)
      return nullptr;
    else if constexpr (at.space == Space::Arena || at.space == Space::State)
      return memory + at.where + at.offset;
    else if constexpr (at.space == Space::Sliding)
      return memory + at.where + position_on(memory + at.where) + at.offset;
    else if constexpr (at.space == Space::Tile)
      return origin_of_tile(scratch + at.where, first, at.element_bytes);
    else if constexpr (at.space == Space::Input || at.space == Space::Output)
      return writable(ports[at.where]) + at.offset;
    else
      return writable(&static_constant<Input, at.buffer>) + at.offset;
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

  /// Not forced inline: GCC 12's `flatten` does not look through a function that is.
  template <Index index>
  void call(Byte* scratch, Index first, Index end,
            const Further* further = nullptr) const noexcept {
    constexpr Routine routine = plan.steps[index].run;
    static_assert(Call::max_inputs == 4);
    routine({static_parameters<Input, index>.bytes,
             {address<input(index, 0)>(scratch, first), address<input(index, 1)>(scratch, first),
              address<input(index, 2)>(scratch, first), address<input(index, 3)>(scratch, first)},
             address<output(index)>(scratch, first),
             scratch,
             first,
             end,
             further});
  }

  /// A routine without weights tends to be inlined. This keeps its variables off the stack that the
  /// filters, which go deepest, stand on.
  template <Index index>
  WINDROW_NOINLINE static void call_apart(Byte* memory, const void* const* ports) noexcept {
    constexpr Index units = plan.steps[index].units;
    const StaticSteps steps{memory, ports, nullptr};
    steps.call<index>(steps.scratch_of<index>(), 0, units);
  }

  template <Index index>
  [[nodiscard]] WINDROW_INLINE Byte* scratch_of() const noexcept {
    return address<static_operand(plan, {plan.steps[index].scratch})>();
  }

  /// For a step that has more operands than a `Call` holds, or that can fail.
  template <Index index, Index... slot>
  void call_further(Byte* scratch, std::integer_sequence<Index, slot...> /*all*/) const noexcept {
    constexpr Index inputs = plan.steps[index].inputs;
    constexpr Index units = plan.steps[index].units;
    Byte* const addresses[]{address<operand(index, slot)>()..., nullptr};
    const ListedOperands further{addresses, inputs, refusal};
    call<index>(scratch, 0, units, &further);
    if constexpr (plan.steps[index].can_fail)
      if (!refusal->ok()) blame<index>();
  }

  template <Index step>
  void blame() const noexcept {
    constexpr std::int32_t node = plan.steps[step].node;
    constexpr bool follows_update = plan.steps[step].follows_update;
    refusal->state_changed = follows_update;
    constexpr std::int32_t number = CompiledPlan<Input>::graph.nodes[node].number;
    constexpr std::string_view name = CompiledPlan<Input>::graph.nodes[node].op->signature->name;
    refusal->in_node(number).operator_name = name;
    refusal->node_name = {StaticNodeName<Input, node>::text.bytes,
                          StaticNodeName<Input, node>::size};
  }

  /// Inlines everything, so that the constant loops and arithmetic of pointwise steps leave just
  /// the one row loop that each of them takes.
  template <Index leader, Index... member>
  [[gnu::flatten]] void run_pointwise(
      Byte* scratch, std::integer_sequence<Index, member...> /*members*/) const noexcept {
    constexpr Index units = plan.steps[leader].units;
    constexpr Index tile = sizeof...(member) == 1 ? units : plan.steps[leader].tile;
    for (Index first = 0; first < units; first += tile)
      (call<leader + member>(scratch, first, min_of(first + tile, units)), ...);
  }

  /// A step within a region is left to the marker that opens it.
  template <Index index, bool is_outermost>
  WINDROW_INLINE void run_group() const noexcept {
    constexpr Index group = plan.steps[index].group;
    if constexpr (group > 0 && is_outermost) {
      if constexpr (may_fail)
        if (!refusal->ok()) return;
      constexpr Index inputs = plan.steps[index].inputs;
      constexpr Index outputs = plan.steps[index].outputs;
      constexpr Index units = plan.steps[index].units;
      Byte* const scratch = scratch_of<index>();
      if constexpr (opens_region(plan.steps[index].role))
        run_region<index>();
      else if constexpr (plan.steps[index].pointwise)
        run_pointwise<index>(scratch, std::make_integer_sequence<Index, group>{});
      else if constexpr (inputs > Call::max_inputs || outputs > 1 || plan.steps[index].can_fail)
        call_further<index>(scratch, std::make_integer_sequence<Index, inputs + outputs>{});
      else if constexpr (inputs == 1)
        call_apart<index>(memory, ports);
      else
        call<index>(scratch, 0, units);
    }
  }
};

}  // namespace windrow::detail
