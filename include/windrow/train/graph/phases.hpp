/// \file
/// The parts of a pass that a `Request` may leave out. Each is the first branch of an IF.
#pragma once

#include <windrow/ops/control/markers.hpp>
#include <windrow/train/graph/setup.hpp>

namespace windrow::detail::train {

/// `flag` is the offset of a `bool` in the request.
constexpr void begin_phase(Planner& planner, const Value& request, Index flag) noexcept {
  add_marker_step(planner, Role::If, leap_if<false>, request.viewed({}, flag));
}

/// Reading the numbers here keeps the steps that write them from being dropped.
constexpr void end_phase(Planner& planner, const Value& numbers) noexcept {
  add_marker_step(planner, Role::Else, leap);
  add_marker_step(planner, Role::End, stay, numbers);
}

}  // namespace windrow::detail::train
