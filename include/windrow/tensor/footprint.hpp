/// \file
/// The stretch of memory that a layout reaches.
#pragma once

#include <windrow/tensor/bounded_layout.hpp>

namespace windrow::detail {

/// Refuses a shape that `Shape::check` refuses, and strides that reach beyond `max_bytes`.
constexpr Status check_layout(const Layout auto& layout, Index element_bytes) noexcept {
  WINDROW_TRY(layout.shape().check(element_bytes));
  const Index limit = max_bytes / element_bytes;
  Index reach = 0;
  for (Index axis = 0; axis < layout.rank(); ++axis) {
    const Index stride = layout.stride(axis);
    Index step = max_of<Index>(layout.extent(axis) - 1, 0);
    if (stride < -limit || stride > limit || !checked_multiply(step, magnitude(stride)) ||
        !checked_add(reach, step) || reach > limit)
      return Status{Error::TooLarge, Subject::Stride}.on_axis(axis).given(stride);
  }
  return {};
}

/// The offsets, in elements, between which all elements of a checked layout lie. An empty tensor
/// has an empty footprint.
constexpr Range footprint(const Layout auto& layout) noexcept {
  Range range{0, 1};
  for (Index axis = 0; axis < layout.rank(); ++axis) {
    if (layout.extent(axis) == 0) return {0, 0};
    const Index reach = (layout.extent(axis) - 1) * layout.stride(axis);
    (reach < 0 ? range.begin : range.end) += reach;
  }
  return range;
}

}  // namespace windrow::detail
