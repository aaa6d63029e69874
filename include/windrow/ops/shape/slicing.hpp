/// \file
/// How STRIDED_SLICE and SLICE are planned: as a view, or by narrowing the step that feeds them.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// Makes `value` a slice of itself.
WINDROW_NOINLINE constexpr Status narrow(Value& value,
                                         const StridedSliceDescriptor& slice) noexcept {
  View part;
  Status status = slice_into(part, value.layout, slice);
  value.layout = part.layout;
  value.place.offset += part.offset * size_of(value.type);
  return status;
}

/// Makes a slice of input 0 the node's output.
constexpr Status plan_slice(Planner& planner, const StridedSliceDescriptor& slice) noexcept {
  return planner.set_output_to_part([&](Value& value) { return narrow(value, slice); });
}

}  // namespace windrow::detail
