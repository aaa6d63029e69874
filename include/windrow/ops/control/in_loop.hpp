/// \file
/// How slices and joins are planned within a loop, where their bounds may change on each pass.
#pragma once

#include <windrow/ops/control/row_update.hpp>
#include <windrow/ops/shape/slice.hpp>
#include <windrow/ops/shape/strided_slice.hpp>

namespace windrow::detail {

constexpr Status prepare_as_usual(Planner& planner, Builtin code) noexcept {
  const OperatorSet& set = planner.writer().operators();
  return set.records.data()[set.find({.code = static_cast<std::int32_t>(code)})].prepare(planner);
}

/// For a `Planner` or a `Producer`.
constexpr bool has_known_bounds(const auto& slice) noexcept {
  return slice.input(1).place.known && slice.input(2).place.known;
}

/// A slice that a `RowUpdate` will absorb has no result of its own, and gives its input.
[[gnu::cold]] constexpr Status prepare_slice_in_loop(Planner& planner) noexcept {
  if (has_known_bounds(planner) || !planner.input(1).present())
    return prepare_as_usual(planner, Builtin::Slice);
  if (feeds_such_a_join(planner.writer().graph(), planner.context().node))
    return planner.set_output(planner.input(0));
  return plan_moving_block(planner, planner.descriptor<SliceDescriptor>().size);
}

[[gnu::cold]] constexpr Status prepare_strided_slice_in_loop(Planner& planner) noexcept {
  if (has_known_bounds(planner) || !planner.input(1).present())
    return prepare_as_usual(planner, Builtin::StridedSlice);
  return plan_moving_index(planner);
}

[[gnu::cold]] constexpr Status prepare_join_in_loop(Planner& planner) noexcept {
  const Graph& graph = planner.writer().graph();
  if (!joins_two_slices(graph, graph.nodes[planner.context().node]) ||
      (has_known_bounds(planner.producer(0)) && has_known_bounds(planner.producer(2))))
    return prepare_as_usual(planner, Builtin::Concatenation);
  return plan_row_update(planner);
}

inline constexpr Operator operators_in_loop[]{
    {&ops::Slice::signature, nullptr, prepare_slice_in_loop},
    {&ops::StridedSlice::signature, nullptr, prepare_strided_slice_in_loop},
    {&ops::Concatenation::signature, nullptr, prepare_join_in_loop}};

/// The operator that a node has within a loop.
constexpr const Operator* adapt_to_loop(const Operator* op) noexcept {
  for (const Operator& own : operators_in_loop)
    if (is_same_address(op->signature, own.signature)) return &own;
  return op;
}

}  // namespace windrow::detail
