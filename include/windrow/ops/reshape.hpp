/// \file
/// RESHAPE: the same elements under another shape. A view, unless no strides can express it.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow {

/// Used unless input 1 is an int32 vector.
struct ReshapeDescriptor {
  IndexList target_shape{};  ///< One extent may be -1. No extents is a scalar.
};

namespace ops {

/// RESHAPE, and Arm NN's Reshape.
struct Reshape {
  using Descriptor = ReshapeDescriptor;
  static constexpr Signature signature{.name = "RESHAPE",
                                       .builtin = Builtin::Reshape,
                                       .layers = {ArmnnLayer::Reshape},
                                       .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    const IndexList target = NodeReader::integers(node.options(17), 0);
    const bool is_old_scalar = !node.is_armnn() && target.size() == 1 && target[0] == 0;
    return node.store(Descriptor{is_old_scalar ? IndexList{} : target});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Value& input = planner.input(0);
    const Value& operand = planner.input(1);
    const bool operand_is_shape = operand.type == DataType::Int32 && operand.rank() == 1;
    const Result<IndexList> target =
        operand_is_shape ? planner.integers(1) : planner.descriptor<Descriptor>().target_shape;
    WINDROW_TRY(target);
    const Result<Shape> shape = detail::resolve_reshape(input.size(), detail::to_shape(*target));
    WINDROW_TRY(shape);
    WINDROW_TRY(shape->check(size_of(input.type)));
    const Result<BoundedLayout> view = detail::reshape_layout(input.layout, *shape);
    return planner.set_output(view ? input.viewed(*view)
                                   : planner.dense(input).viewed(BoundedLayout{*shape}));
  }
};

}  // namespace ops
}  // namespace windrow
