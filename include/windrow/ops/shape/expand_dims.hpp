/// \file
/// EXPAND_DIMS: inserts an axis of extent 1. A view.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow {

namespace detail {

/// `value` with a new axis at `axis` of the result, which may count from the end.
constexpr Result<Value> with_new_axis(const Value& value, Index axis) noexcept {
  const Result<Index> place = resolve_axis(axis, value.rank() + 1);
  WINDROW_TRY(place);
  BoundedLayout view;
  for (Index own = 0; own <= value.rank(); ++own) {
    if (own == *place) view.push_back(1, 0);
    if (own < value.rank()) view.push_back(value.extent(own), value.layout.stride(own));
  }
  WINDROW_TRY(view.shape().check());
  return value.viewed(view);
}

}  // namespace detail

namespace ops {

/// EXPAND_DIMS, whose input 1 is the axis. Arm NN writes it as a Reshape.
struct ExpandDims {
  static constexpr Signature signature{
      .name = "EXPAND_DIMS", .builtin = Builtin::ExpandDims, .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    const Result<IndexList> axis = planner.integers(1);
    WINDROW_TRY(axis);
    WINDROW_TRY(detail::expect_count(Subject::Axis, axis->size(), 1));
    const Result<Value> view = detail::with_new_axis(planner.input(0), (*axis)[0]);
    WINDROW_TRY(view);
    return planner.set_output(*view);
  }
};

}  // namespace ops
}  // namespace windrow
