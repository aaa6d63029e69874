/// \file
/// Verifies and plans a model at run time, with no heap.
#pragma once

#include <windrow/exec/make_plan.hpp>
#include <windrow/exec/model.hpp>
#include <windrow/exec/source.hpp>

namespace windrow {

namespace detail {

/// The model is usable unless `status` is set, or it `lacks_room`.
template <ModelSource Source>
const ModelData* load_into(auto& tables, const Source& source, const OperatorSet& operators,
                           PlanOptions options, Status& status) noexcept {
  void* const room = tables.take(1, sizeof(ModelData));
  if (!tables.fits()) return nullptr;
  ModelData& model = *new (room) ModelData{};
  model.operators = &operators;
  model.options = options;

  read_at_once(source, operators, model.graph, true, status);
  model.graph.place_in(tables);
  const Index graph_bytes = tables.needed();
  if (status.ok() && tables.fits()) read_at_once(source, operators, model.graph, false, status);
  if (status.ok() && tables.fits())
    model.plan = make_plan({model.graph, operators, options}, tables, status);
  model.storage_bytes = tables.needed();
  model.plan_bytes = tables.needed() - graph_bytes + 2 * tensor_alignment;
  return &model;
}

}  // namespace detail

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
  Status status;
  const ModelData* const model = load_into(tables, source, operators, options, status);
  if (lacks_room(status, tables))
    status = too_small(Subject::Storage, static_cast<std::size_t>(tables.needed()), storage);
  if (!status) return status;
  return Model{model};
}

/// A model views its source, so the source may not be a temporary that owns its bytes.
template <ModelSource Source>
requires(!std::is_trivially_destructible_v<Source>) void load_model(const Source&&, Memory,
                                                                    const OperatorSet&,
                                                                    PlanOptions = {}) = delete;

}  // namespace windrow
