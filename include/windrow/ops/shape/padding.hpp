/// \file
/// What the operators that put a border round a tensor share.
#pragma once

#include <windrow/ops/support/views.hpp>

namespace windrow::detail {

/// The amounts before and after each of so many axes: from an input, or else `fallback`.
WINDROW_COLD constexpr Result<IndexList> read_amounts(const Planner& planner, Index slot,
                                                      const IndexList& fallback,
                                                      Index axes) noexcept {
  const Result<IndexList> amounts = planner.integers_or(slot, fallback);
  WINDROW_TRY(amounts);
  WINDROW_TRY(expect_count(Subject::Padding, amounts->size(), 2 * axes));
  if (const Value& pairs = planner.input(slot); pairs.present())
    WINDROW_TRY(expect_shape(Subject::Padding, pairs.shape(), Shape{axes, 2}));
  for (Index i = 0; i < amounts->size(); ++i)
    if ((*amounts)[i] < 0)
      return Status{Error::OutOfRange, Subject::Padding}.on_axis(i / 2).given((*amounts)[i]);
  return amounts;
}

/// Room for `input` and its border. `amounts` may leave out the last axes.
WINDROW_COLD constexpr Value allocate_padded(Planner& planner, const Value& input,
                                             const IndexList& amounts) noexcept {
  TensorInfo info = input.info();
  for (Index i = 0; i < amounts.size(); ++i)
    if (!checked_add(info.shape[i / 2], amounts[i])) info.shape[i / 2] = max_bytes + 1;
  return input.place.known ? planner.allocate_for_inputs(info) : planner.allocate(info);
}

/// `input` with a border of one scalar. No element is written twice.
WINDROW_COLD constexpr Value padded(Planner& planner, const Value& input, const IndexList& amounts,
                                    const Value& border) noexcept {
  const Value result = allocate_padded(planner, input, amounts);
  // Peels the border off axis by axis, until what is left is the input's place.
  Value inside = result;
  for (Index axis = 0; 2 * axis < amounts.size() && inside.size() > 0; ++axis) {
    const Index before = amounts[2 * axis];
    const Index after = amounts[2 * axis + 1];
    if (before > 0) planner.copy(border, along(inside, axis, 0, before));
    if (after > 0) planner.copy(border, along(inside, axis, before + input.extent(axis), after));
    inside = along(inside, axis, before, input.extent(axis));
  }
  if (inside.size() > 0) planner.copy(input, inside);
  return result;
}

/// A scalar that stores `whole`, if the type can.
WINDROW_COLD constexpr Result<Value> border_of(Planner& planner, DataType type,
                                               std::int32_t whole) noexcept {
  const bool fits = visit_element(type, [&]<typename T>(T) {
    if constexpr (std::is_integral_v<T>)
      return holds<T>(whole);
    else
      return whole == 0;
  });
  if (!fits) return Status{Error::OutOfRange, Subject::Padding}.given(whole);
  return stored_scalar(planner, type, whole);
}

}  // namespace windrow::detail
