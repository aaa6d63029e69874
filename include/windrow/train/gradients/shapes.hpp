/// \file
/// The gradients of operators that only move elements. All but a slice's are views.
#pragma once

#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/expand_dims.hpp>
#include <windrow/ops/shape/pad.hpp>
#include <windrow/ops/shape/reshape.hpp>
#include <windrow/ops/shape/squeeze.hpp>
#include <windrow/ops/shape/strided_slice.hpp>
#include <windrow/ops/shape/transpose.hpp>
#include <windrow/train/backward.hpp>

namespace windrow::detail::train {
inline namespace WINDROW_ISA {

template <typename Op>
struct ReshapingGradient {
  using Forward = Op;

  static constexpr Status prepare(Backward& node) noexcept {
    return node.pass_to(0, reshaped(node.planner(), node.gradient(), node.input(0).shape()));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train

namespace windrow::gradient {
inline namespace WINDROW_ISA {

/// RESHAPE.
struct Reshape : detail::train::ReshapingGradient<ops::Reshape> {};
/// SQUEEZE.
struct Squeeze : detail::train::ReshapingGradient<ops::Squeeze> {};
/// EXPAND_DIMS.
struct ExpandDims : detail::train::ReshapingGradient<ops::ExpandDims> {};

/// TRANSPOSE.
struct Transpose {
  using Forward = ops::Transpose;

  static constexpr Status prepare(Backward& node) noexcept {
    const Planner& planner = node.planner();
    const auto order = planner.integers_or(1, planner.descriptor<TransposeDescriptor>().order);
    WINDROW_TRY(order);
    Shape inverse = node.output().shape();
    for (Index axis = 0, rank = inverse.rank(); axis < rank; ++axis)
      inverse[((*order)[axis] + rank) % rank] = axis;
    return node.pass_to(0, node.gradient().transposed(inverse));
  }
};

/// CONCATENATION.
struct Concatenation {
  using Forward = ops::Concatenation;

  static constexpr Status prepare(Backward& node) noexcept {
    const Planner& planner = node.planner();
    const Result<Index> axis = detail::resolve_axis(
        planner.descriptor<ConcatenationDescriptor>().axis, node.output().rank());
    WINDROW_TRY(axis);
    for (Index slot = 0, first = 0; slot < planner.input_count(); ++slot) {
      const Index extent = node.input(slot).extent(*axis);
      WINDROW_TRY(node.pass_to(slot, detail::along(node.gradient(), *axis, first, extent)));
      first += extent;
    }
    return {};
  }
};

/// PAD.
struct Pad {
  using Forward = ops::Pad;

  static constexpr Status prepare(Backward& node) noexcept {
    const Value& input = node.input(0);
    const Result<IndexList> amounts = detail::read_amounts(
        node.planner(), 1, node.planner().descriptor<PadDescriptor>().amounts, input.rank());
    WINDROW_TRY(amounts);
    Value inside = node.gradient();
    for (Index axis = 0; axis < input.rank(); ++axis)
      inside = detail::along(inside, axis, (*amounts)[2 * axis], input.extent(axis));
    return node.pass_to(0, inside);
  }
};

/// STRIDED_SLICE.
struct StridedSlice {
  using Forward = ops::StridedSlice;

  static constexpr Status prepare(Backward& node) noexcept {
    Planner& planner = node.planner();
    auto slice = planner.descriptor<StridedSliceDescriptor>();
    WINDROW_TRY(Forward::resolve(planner, slice));
    const Value whole = planner.allocate(node.input(0).info());
    Value part = whole;
    WINDROW_TRY(detail::narrow(part, slice));
    if (part.size() < whole.size())
      planner.copy(detail::stored_scalar(planner, DataType::Float32, 0), whole);
    planner.copy(node.gradient(), part);
    return node.pass_to(0, whole);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::gradient
