/// \file
/// TRANSPOSE: the same elements with the axes in another order. A view.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow {

/// Used when the node has no input 1.
struct TransposeDescriptor {
  IndexList order{};  ///< Axis `i` of the result is axis `order[i]` of the input.
};

namespace ops {

/// TRANSPOSE, and Arm NN's Transpose and Permute.
struct Transpose {
  using Descriptor = TransposeDescriptor;
  static constexpr Signature signature{.name = "TRANSPOSE",
                                       .builtin = Builtin::Transpose,
                                       .layers = {ArmnnLayer::Transpose, ArmnnLayer::Permute},
                                       .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    if (!node.is_armnn()) WINDROW_TRY(node.expect_inputs(2));
    const IndexList given =
        node.is_armnn() ? NodeReader::integers(node.options(), detail::armnn::transpose::order)
                        : IndexList{};
    if (!node.is_armnn() || node.layer() == ArmnnLayer::Transpose || given.size() > max_rank)
      return node.store(Descriptor{given});

    Descriptor inverse{given};  // Permute says where each axis goes, not where it comes from.
    std::uint32_t taken = 0;
    for (std::int32_t axis = 0; axis < given.size(); ++axis) {
      const std::int32_t place = given[axis];
      if (place < 0 || place >= given.size())
        return Status{Error::OutOfRange, Subject::Permutation}.given(place);
      if ((std::exchange(taken, taken | 1U << place) >> place & 1) != 0)
        return Status{Error::Repeated, Subject::Permutation}.given(place);
      inverse.order[place] = axis;
    }
    return node.store(inverse);
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Result<IndexList> order = planner.integers_or(1, planner.descriptor<Descriptor>().order);
    WINDROW_TRY(order);
    WINDROW_TRY(detail::expect_count(Subject::Permutation, order->size(), planner.input(0).rank()));
    const Result<BoundedLayout> view =
        detail::transpose_layout(planner.input(0).layout, detail::to_shape(*order));
    WINDROW_TRY(view);
    return planner.set_output(planner.input(0).viewed(*view));
  }
};

}  // namespace ops
}  // namespace windrow
