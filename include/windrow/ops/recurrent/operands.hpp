/// \file
/// The checks that the recurrent layers share.
#pragma once

#include <windrow/ops/definition.hpp>
#include <windrow/ops/support/known.hpp>

namespace windrow::detail::recurrent {

/// Whether an input is there, with this type and this shape.
WINDROW_COLD constexpr Status expect_operand(const Planner& planner, Index slot, DataType type,
                                             const Shape& shape) noexcept {
  const Value& value = planner.input(slot);
  if (!value.present()) return Status{Error::Missing}.about(Subject::Input, slot);
  WINDROW_TRY(Status{expect_type(Subject::Input, value.type, type).in_slot(slot)});
  return expect_shape(Subject::Input, value.shape(), shape).in_slot(slot);
}

/// Whether an input has `rank` axes, of which those from `first_filled` on are not empty. Their
/// extents are small enough for sizes of scratch not to overflow.
WINDROW_COLD constexpr Status expect_axes(const Planner& planner, Index slot, Index rank,
                                          Index first_filled) noexcept {
  const Value& value = planner.input(slot);
  if (!value.present()) return Status{Error::Missing}.about(Subject::Input, slot);
  WINDROW_TRY(expect_rank(planner, slot, rank));
  for (Index axis = first_filled; axis < rank; ++axis)
    if (const Index extent = value.extent(axis); extent == 0 || extent > max_bytes / 1024)
      return Status{extent == 0 ? Error::NotPositive : Error::TooLarge}
          .about(Subject::Input, slot)
          .on_axis(axis);
  return {};
}

/// Whether a variable tensor has this type, and `each` elements for each of `rows`.
WINDROW_COLD constexpr Status expect_state(const Value& state, Index slot, DataType type,
                                           Index rows, Index each) noexcept {
  WINDROW_TRY(Status{expect_type(Subject::Variable, state.type, type).in_slot(slot)});
  if (!checked_multiply(rows, each)) rows = highest<Index>;
  if (state.size() == rows) return {};
  return Status{Error::ElementCountMismatch}
      .about(Subject::Variable, slot)
      .expecting(rows, state.size());
}

/// Whether an input has one scale, and a zero point of 0.
WINDROW_COLD constexpr Status expect_symmetric(const Planner& planner, Index slot) noexcept {
  const Quantization quantization = planner.input(slot).quantization;
  if (!quantization.is_quantized()) return Status{Error::NotQuantized}.about(Subject::Input, slot);
  if (quantization.zero_point == 0) return {};
  return Status{Error::Unsupported}.about(Subject::ZeroPoint, slot).given(quantization.zero_point);
}

/// `a * b / c` in float arithmetic, for scales. It must be below 2^14.
WINDROW_COLD constexpr Status find_multiplier(float a, float b, float c,
                                              Multiplier& multiplier) noexcept {
  const double product = max_of(double(a) * double(b), 0x1p-126);
  const double ratio = quotient(double(as_rounded(static_cast<float>(product))), double(c));
  if (ratio >= 0x1.FFp13) return Status{Error::OutOfRange, Subject::Scale};
  multiplier = split(double(as_rounded(static_cast<float>(max_of(ratio, 0x1p-126)))));
  return {};
}

/// The product, or else a cost that is past every cap.
constexpr Index cost_of(Index a, Index b, Index c) noexcept {
  return checked_multiply(a, b) && checked_multiply(a, c) ? max_of<Index>(a, 1) : highest<Index>;
}

}  // namespace windrow::detail::recurrent
