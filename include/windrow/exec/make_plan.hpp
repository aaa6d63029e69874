/// \file
/// Makes a plan at run time, in the caller's bytes.
#pragma once

#include <new>
#include <windrow/exec/lowering.hpp>
#include <windrow/exec/run_steps.hpp>

namespace windrow::detail {

/// Gives room to the tables whose sizes the graph tells.
inline void place_graph_sized_tables(Storage& storage, Plan& plan, const Graph& graph) noexcept {
  plan.values.size = graph.tensors.size;
  plan.inputs.size = graph.inputs.size;
  plan.outputs.size = graph.outputs.size;
  for (Table<Value>* table : {&plan.values, &plan.inputs, &plan.outputs}) storage.place(*table);
}

/// Gives room to the tables whose sizes `count_plan` found.
inline void place_counted_tables(Storage& storage, Plan& plan) noexcept {
  plan.inputs.size = plan.outputs.size = 0;
  plan.known.size = plan.known_peak;
  storage.place(plan.known);
  storage.place(plan.buffers);
  storage.place(plan.steps);
  storage.place(plan.recipes);
  storage.place(plan.parameters);
  storage.place(plan.derived, tensor_alignment);
}

/// If the graph has inputs that can set shapes, makes `plan` wait for their values.
WINDROW_NOINLINE inline bool wait_for_inputs(const Graph& graph, Plan& plan) noexcept {
  const auto declare = [&](const Table<Port>& ports, Table<Value>& values) {
    values.size = 0;
    for (const Port& port : ports) {
      const TensorInfo& info = graph.tensors[port.tensor].info;
      values.push({info.type, info.quantization, BoundedLayout{info.shape}});
    }
  };
  for (const Port& port : graph.inputs)
    plan.pending = plan.pending || can_set_shapes(graph.tensors[port.tensor].info);
  declare(graph.inputs, plan.inputs);
  declare(graph.outputs, plan.outputs);
  plan.buffers = {}, plan.steps = {}, plan.recipes = {};
  return plan.pending;
}

/// On `TooSmall`, `storage.needed()` is the whole need if only the last tables did not fit, and
/// otherwise a bound below it. The caller adds that to the refusal.
inline Status make_plan(const PlanRequest& request, Storage& storage, const Plan*& made) noexcept {
  Status status{Error::TooSmall, Subject::Storage};
  void* const room = storage.take(1, sizeof(Plan));
  if (!storage.fits()) return status;
  Plan& plan = *new (room) Plan{};
  made = &plan;
  place_graph_sized_tables(storage, plan, request.graph);
  if (!storage.fits()) return status;

  plan.known = storage.rest();
  status = count_plan(request, plan);
  const bool may_wait = request.boundary == nullptr && !request.options.io_in_arena;
  if (status.error == Error::NotConstant && may_wait && wait_for_inputs(request.graph, plan)) {
    storage.take(plan.known_peak, 1);  // Counting needed this much, so loading does.
    status = {};
    return status;
  }
  place_counted_tables(storage, plan);
  if (status.ok() && !storage.fits()) status = Status{Error::TooSmall, Subject::Storage};
  if (status.ok()) status = fill_plan(request, plan);
  if (status.ok()) run_recipes(plan);
  return status;
}

}  // namespace windrow::detail
