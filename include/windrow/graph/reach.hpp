/// \file
/// Which rows of an image a step needs for each row of its result. With that, a plan that is made
/// ahead of time can drop the rows that are finished with.
#pragma once

#include <windrow/graph/plan.hpp>

namespace windrow::detail {

/// A step that has one does its units in order, as many for each row. It may begin to write a row
/// while it still reads for the row before. It reads rows of its first input, and all of the
/// others.
struct Reach {
  Index rows = 0;   ///< Of the result; 0 for a step that has no reach.
  Index width = 0;  ///< Pixels in each.
  Index input_rows = 0;
  Index stride = 1;
  Index before = 0;  ///< Rows of padding.
  Index span = 1;    ///< The input rows under one row of the result.

  [[nodiscard]] constexpr Index first_input_row(Index row) const noexcept {
    return row * stride - before;
  }
};

/// It lies after the step's parameters.
constexpr Reach reach_of(const Plan& plan, const Step& step) noexcept {
  if (!step.has_reach) return {};
  return load<Reach>(plan.parameters.data + align_up(step.parameters + step.parameter_bytes, 8));
}

/// How a model's input is cut, if it is supplied row by row.
constexpr Index rows_of_input(const Value& input) noexcept {
  return input.rank() >= 3 ? max_of<Index>(input.extent(0) * input.extent(1), 1) : 1;
}

}  // namespace windrow::detail
