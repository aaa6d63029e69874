/// \file
/// `load_model` with every operator.
#pragma once

#include <windrow/exec/loader.hpp>
#include <windrow/ops/all.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// Loads with `all_operators<Custom...>`. To link less, name a set instead.
template <typename... Custom, ModelSource Source>
Result<Model> load_model(Source&& source, Memory storage, PlanOptions options = {}) noexcept {
  return windrow::load_model(std::forward<Source>(source), storage, all_operators<Custom...>,
                             options);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
