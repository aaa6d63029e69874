/// \file
/// Plans a graph at run time as a `StaticModel` would on a board. It needs `WINDROW_REHEARSAL`.
#pragma once

#include <windrow/exec/make_plan.hpp>
#include <windrow/graph/bands/planner.hpp>

namespace windrow::detail {

struct Rehearsal {
  const Plan* plan = nullptr;       ///< Its recipes have not been run.
  const BandStep* bands = nullptr;  ///< If it has any.
  Index foreseen_bytes = 0;         ///< The peak that the search for them found.
};

template <typename T>
T* make_rows(Storage& storage, Index count) noexcept {
  auto* const rows = static_cast<T*>(storage.take(count, sizeof(T)));
  for (Index row = 0; row < count && storage.fits(); ++row) new (rows + row) T{};
  return rows;
}

/// All but the places in the arena. Null after a refusal, or if the storage ran out.
inline Plan* rehearse_lowering(const PlanRequest& request, Storage& storage,
                               Status& status) noexcept {
  Plan* const plan = make_rows<Plan>(storage, 1);
  if (storage.fits()) place_graph_sized_tables(storage, *plan, request.graph);
  if (!storage.fits()) return nullptr;
  plan->known = storage.rest();
  for (const bool counting : {true, false}) {
    PlanProgress progress;
    lower(request, *plan, counting, progress, status);
    if (counting)
      place_counted_tables(storage, *plan);
    else
      storage.place_aligned(plan->derived);
    if (!status || !storage.fits()) return nullptr;
  }
  return plan;
}

/// The result is usable unless `status` is set, or it `lacks_room`.
inline Rehearsal rehearse(const PlanRequest& request, bool streams, Storage& storage,
                          Status& status) noexcept {
  Plan* const whole = rehearse_lowering(request, storage, status);
  if (whole == nullptr) return {};
  const bool searches = may_have_bands(*whole);
  PlanProgress progress;
  place_arena(*whole, request.options, progress, status);
  Plan* const banded =
      searches && status.ok() ? rehearse_lowering(request, storage, status) : nullptr;
  if (banded == nullptr) return {whole};

  auto* const steps = make_rows<BandStep>(storage, banded->steps.size + 1);
  auto* const cuts = make_rows<BandCut>(storage, banded->steps.size + 1);
  if (!storage.fits()) return {};
  BandPlanner{*banded, request.options, streams, steps, cuts}.run(progress = {});
  if (banded->arena_bytes >= whole->arena_bytes) return {whole};
  return {banded, steps, cuts[banded->steps.size].peak};
}

}  // namespace windrow::detail
