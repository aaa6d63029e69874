/// \file
/// Gives the loader the `OPERATORS` that a model has, for one `ELEMENT` type.
#include <windrow/ops/all.hpp>

#include "loaded_model.hpp"

const windrow::OperatorSet& subject::operators() {
  using namespace windrow::ops;
  return windrow::operators_for<windrow::types<ELEMENT>, OPERATORS>;
}
