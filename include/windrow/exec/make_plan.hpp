/// \file
/// Makes a plan at run time, in the caller's bytes.
#pragma once

#include <new>
#include <windrow/exec/lowering.hpp>
#include <windrow/exec/run_steps.hpp>

namespace windrow::detail {

/// Gives room to the tables whose sizes the graph tells.
void place_graph_sized_tables(auto& storage, Plan& plan, const Graph& graph) noexcept {
  plan.tensors.size = graph.tensors.size;
  plan.at_hand.size = max_of<Index>(graph.most_operands, graph.outputs.size);
  plan.declared.size = graph.most_outputs;
  plan.inputs.size = graph.inputs.size;
  storage.place_brief(plan.tensors);
  storage.place(plan.at_hand);
  storage.place_brief(plan.declared);
  storage.place(plan.inputs);
  plan.outputs = plan.at_hand;  // They are listed when no node is at hand any more.
}

/// Gives room to the tables whose sizes counting found.
void place_counted_tables(auto& storage, Plan& plan) noexcept {
  plan.inputs.size = plan.outputs.size = 0;
  plan.known.size = plan.known_peak;
  // Roughly the largest first, so that small ones can fill what is left of two blocks.
  storage.place(plan.parameters);
  storage.place(plan.operands);
  storage.place(plan.steps);
  storage.place(plan.buffers);
  storage.place(plan.recipes);
  storage.place(plan.known);
  plan.state_bytes = 0;
  plan.state_key = 0;
}

/// Whether inputs of other shapes might not meet this refusal.
constexpr bool depends_on_shapes(Error error) noexcept {
  using enum Error;
  return error == RankMismatch || error == ExtentMismatch || error == CountMismatch ||
         error == NotBroadcastable || error == ElementCountMismatch || error == OutOfRange ||
         error == TooLarge || error == NotDivisible;
}

/// Makes `plan` wait for an execution's inputs, if their values or their shapes may cure `error`.
WINDROW_NOINLINE inline bool wait_for_inputs(const Graph& graph, Plan& plan, Error error) noexcept {
  const auto declare = [&](const Table<Port>& ports, Table<Value>& values) {
    values.size = 0;
    for (const Port& port : ports) {
      plan.tensors[port.tensor] = {};
      recall(values[values.size++], graph, plan, port.tensor);
    }
  };
  plan.pending = graph.has_dynamic_axes && depends_on_shapes(error);
  for (const Port& port : graph.inputs)
    if (error == Error::NotConstant && can_set_shapes(graph.info(port.tensor))) plan.pending = true;
  if (!plan.pending) return false;
  declare(graph.inputs, plan.inputs);
  declare(graph.outputs, plan.outputs);
  plan.buffers.size = plan.steps.size = plan.recipes.size = plan.state_bytes = 0;
  return true;
}

WINDROW_NOINLINE inline void lower_at_once(const PlanRequest& request, Plan& plan, bool counting,
                                           Status& status) noexcept {
  PlanProgress progress;
  lower(request, plan, counting, progress, status);
  if (status.ok() && !counting) place_arena(plan, request.options, progress, status);
}

/// Whether `storage` ran out. `storage.needed()` is then the whole need if only the last tables
/// did not fit, and otherwise a bound below it.
inline bool lacks_room(const Status& status, const Storage& storage) noexcept {
  return status.ok() ? !storage.fits() : status.subject == Subject::Storage;
}

/// The plan is usable unless `status` is set, or it `lacks_room`. The status is passed down and not
/// returned, since each copy of one is felt in a microcontroller's stack.
const Plan* make_plan(const PlanRequest& request, auto& storage, Status& status) noexcept {
  void* const room = storage.take(1, sizeof(Plan));
  if (!storage.fits()) return nullptr;
  Plan& plan = *new (room) Plan{};
  place_graph_sized_tables(storage, plan, request.graph);
  if (!storage.fits()) return nullptr;

  plan.known = storage.rest();
  lower_at_once(request, plan, true, status);
  const bool may_wait = request.boundary == nullptr && !request.options.io_in_arena;
  if (may_wait && wait_for_inputs(request.graph, plan, status.error)) {
    storage.take(plan.known_peak, 1);  // Counting needed this much, so loading does.
    status.error = Error::None;
    return &plan;
  }
  place_counted_tables(storage, plan);
  if (!status || !storage.fits()) return nullptr;
  // Steps' parameters are compared as bytes, and have gaps that nothing writes.
  __builtin_memset(plan.parameters.data, 0, static_cast<std::size_t>(plan.parameters.capacity));
  lower_at_once(request, plan, false, status);
  storage.place_aligned(plan.derived);
  if (status.ok() && storage.fits()) run_recipes(plan);
  return &plan;
}

}  // namespace windrow::detail
