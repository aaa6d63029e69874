/// \file
/// Tells a plan for a microcontroller which rows a step that slides a window reads.
#pragma once

#include <windrow/kernels/sliding_window.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// Whether a plan has any use for that.
#define WINDROW_WANTS_REACH (!::windrow::detail::is_roomy && WINDROW_PLANS_AHEAD)

/// For the step that was just added.
constexpr void add_reach(Planner& planner, const SlidingWindow& window) noexcept {
  const auto& [batches, y, x] = window;
  if (batches == 1 && y.input > 0 && window.positions() > 0)
    planner.writer().add_reach(
        {y.output, x.output, y.input, y.output > 1 ? y.stride : 1, y.before, y.reach()});
}

}  // namespace windrow::detail
