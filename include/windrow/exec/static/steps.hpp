/// \file
/// Runs a compiled plan as straight-line code. Each routine is called as a constant, so only those
/// that the model uses are linked.
#pragma once

#include <windrow/exec/run_steps.hpp>
#include <windrow/exec/static/constants.hpp>

namespace windrow::detail {

/// The plan may be named only in constant expressions, hence the `constexpr` copies throughout.
template <typename Input>
struct StaticSteps {
  static constexpr const Plan& plan = compiled_plan<Input>.plan;

  Byte* arena;
  const void* const* ports;  ///< The inputs, and then the outputs.

  template <std::int32_t index, Index offset>
  [[nodiscard]] WINDROW_INLINE Byte* address(Byte* scratch, Index first) const noexcept {
    constexpr Buffer buffer = index == none ? Buffer{} : plan.buffers[index];
    constexpr Index where = buffer.where;
    if constexpr (buffer.bytes == 0) {
      return nullptr;
    } else if constexpr (buffer.space == Space::Arena) {
      return arena + where + offset;
    } else if constexpr (buffer.space == Space::Tile) {
      constexpr Index element_bytes = buffer.element_bytes;
      return origin_of_tile(scratch + where, first, element_bytes);
    } else if constexpr (buffer.space == Space::Input || buffer.space == Space::Output) {
      constexpr Index port = where + (buffer.space == Space::Output ? plan.inputs.size : 0);
      return writable(ports[port]) + offset;
    } else {
      return writable(&static_constant<Input, index>) + offset;
    }
  }

  /// Not forced inline: GCC 12's `flatten` does not look through a function that is.
  template <Index index>
  void call(Byte* scratch, Index first, Index end) const noexcept {
    constexpr const Step& step = plan.steps[index];
    constexpr Routine routine = step.run;
    static_assert(Call::max_inputs == 4);
    routine({static_parameters<Input, index>.bytes,
             {address<step.inputs[0].buffer, step.inputs[0].offset>(scratch, first),
              address<step.inputs[1].buffer, step.inputs[1].offset>(scratch, first),
              address<step.inputs[2].buffer, step.inputs[2].offset>(scratch, first),
              address<step.inputs[3].buffer, step.inputs[3].offset>(scratch, first)},
             address<step.output.buffer, step.output.offset>(scratch, first),
             scratch,
             first,
             end});
  }

  /// Inlines everything, so that the constant loops and arithmetic of pointwise steps leave just
  /// the one row loop that each of them takes.
  template <Index leader, Index... member>
  [[gnu::flatten]] void run_pointwise(
      Byte* scratch, std::integer_sequence<Index, member...> /*members*/) const noexcept {
    constexpr Index units = plan.steps[leader].work.units;
    constexpr Index tile = sizeof...(member) == 1 ? units : plan.steps[leader].tile;
    for (Index first = 0; first < units; first += tile)
      (call<leader + member>(scratch, first, min_of(first + tile, units)), ...);
  }

  template <Index index>
  WINDROW_INLINE void run_group() const noexcept {
    constexpr const Step& step = plan.steps[index];
    constexpr Index units = step.work.units;
    if constexpr (leads_group(index)) {
      Byte *const scratch = address < step.work.scratch_bytes == 0 ? none : step.scratch,
                  0 > (nullptr, 0);
      if constexpr (step.pointwise)
        run_pointwise<index>(scratch, std::make_integer_sequence<Index, plan.steps[index].group>{});
      else
        call<index>(scratch, 0, units);
    }
  }

  template <Index... index>
  WINDROW_INLINE void run(std::integer_sequence<Index, index...> /*steps*/) const noexcept {
    // Not a fold expression: Clang limits those to 256 terms.
    [[maybe_unused]] const bool in_order[]{true, (run_group<index>(), true)...};
  }

 private:
  static Byte* writable(const void* bytes) noexcept {
    return static_cast<Byte*>(const_cast<void*>(bytes));
  }

  static constexpr bool leads_group(Index index) noexcept {
    for (Index back = 1; back < max_group && back <= index; ++back)
      if (plan.steps[index - back].group > back) return false;
    return true;
  }
};

}  // namespace windrow::detail
