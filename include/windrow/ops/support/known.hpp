/// \file
/// Reads the operands that decide a shape, where `Planner::integers` is not enough.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// Refuses an input that is neither int32 nor int64.
constexpr Status expect_indices(const Planner& planner, Index slot) noexcept {
  const DataType type = planner.input(slot).type;
  if (type == DataType::Int32 || type == DataType::Int64) return {};
  return expect_type(Subject::Input, type, DataType::Int32).in_slot(slot);
}

constexpr Status expect_rank(const Planner& planner, Index slot, Index rank) noexcept {
  const Index got = planner.input(slot).rank();
  if (got == rank) return {};
  return Status{Error::RankMismatch}.about(Subject::Input, slot).expecting(rank, got);
}

constexpr Status expect_known(const Planner& planner, Index slot) noexcept {
  if (planner.input(slot).place.known) return {};
  return Status{Error::NotConstant}.about(Subject::Input, slot);
}

/// Whether an input will never be known: it is not now, and this plan is never made again.
constexpr bool stays_unknown(const Planner& planner, Index slot) noexcept {
  const Value& value = planner.input(slot);
  return value.present() && !value.place.known &&
         (WINDROW_PLANS_AHEAD || planner.writer().options().io_in_arena);
}

/// Where a value that is known has the element at a row-major position.
constexpr const Byte* known_element(const Value& value, Index position = 0) noexcept {
  return value.place.data + value.place.offset +
         offset_of(value.layout, position) * size_of(value.type);
}

/// The same element of int32 or int64.
constexpr std::int64_t known_integer(const Value& value, Index position = 0) noexcept {
  const Byte* const at = known_element(value, position);
  return value.type == DataType::Int32 ? load<std::int32_t>(at) : load<std::int64_t>(at);
}

/// An input that holds one integer, such as an axis.
WINDROW_COLD constexpr Result<Index> lone_integer(const Planner& planner, Index slot,
                                                  Subject subject) noexcept {
  const Result<IndexList> list = planner.integers(slot);
  WINDROW_TRY(list);
  WINDROW_TRY(expect_count(subject, list->size(), 1));
  return Index{(*list)[0]};
}

/// An input that is a vector of extents.
WINDROW_COLD constexpr Result<Shape> shape_input(const Planner& planner, Index slot) noexcept {
  const Result<IndexList> list = planner.integers(slot);
  WINDROW_TRY(list);
  WINDROW_TRY(expect_rank(planner, slot, 1));
  const Value& extents = planner.input(slot);
  Shape shape;
  for (Index axis = 0; axis < list->size(); ++axis)
    shape.push_back(nearest_value<Index>(known_integer(extents, axis)));
  WINDROW_TRY(shape.check());
  return shape;
}

}  // namespace windrow::detail
