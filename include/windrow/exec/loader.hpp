/// \file
/// Verifies and plans a model at run time, with no heap.
#pragma once

#include <windrow/exec/make_plan.hpp>
#include <windrow/exec/model.hpp>
#include <windrow/exec/source.hpp>

namespace windrow {

/// Verifies and plans a model, in `storage`. Weights are not copied: the source and the storage
/// must stay there, unchanged, while the model is used, and so must `operators`.
///
/// Too little storage is refused with a size that the model needs at least. It is exact unless
/// there was too little even to plan in: then try again with that size, or with plenty, and ask
/// `Model::storage_bytes()`.
template <ModelSource Source>
Result<Model> load_model(const Source& source, Memory storage, const OperatorSet& operators,
                         PlanOptions options = {}) noexcept {
  using namespace detail;
  Storage tables{storage.data(), storage.size()};
  const auto too_small = [&]() -> Status {
    return Status{Error::TooSmall, Subject::Storage}.expecting(tables.needed(), storage.size());
  };
  void* const room = tables.take(1, sizeof(ModelData));
  if (!tables.fits()) return too_small();
  ModelData& model = *new (room) ModelData{};
  model.operators = &operators;
  model.options = options;

  ReadProgress progress;
  Status status = read_graph(source, operators, model.graph, true, progress);
  model.graph.for_each_table([&](auto& table) { tables.place(table); });
  const Index graph_bytes = tables.needed();
  if (status.ok() && tables.fits())
    status = read_graph(source, operators, model.graph, false, progress = {});
  if (status.ok() && tables.fits())
    model.plan = make_plan({model.graph, operators, options}, tables, status);
  if (lacks_room(status, tables)) return too_small();
  WINDROW_TRY(status);
  model.storage_bytes = tables.needed();
  model.plan_bytes = tables.needed() - graph_bytes + 2 * tensor_alignment;
  return Model{&model};
}

/// A model views its source, so the source may not be a temporary that owns its bytes.
template <ModelSource Source>
requires(!std::is_trivially_destructible_v<Source>) void load_model(const Source&&, Memory,
                                                                    const OperatorSet&,
                                                                    PlanOptions = {}) = delete;

}  // namespace windrow
