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
    const Result<Shape> shape = target_shape(planner);
    WINDROW_TRY(shape);
    Value result = planner.input(0);
    if (!view_as(result, *shape)) {
      result = planner.dense(planner.input(0));
      result.layout = BoundedLayout{*shape};
    }
    return planner.set_output(result);
  }

 private:
  WINDROW_NOINLINE static constexpr Result<Shape> target_shape(const Planner& planner) noexcept {
    const Value& operand = planner.input(1);
    const bool operand_is_shape = operand.type == DataType::Int32 && operand.rank() == 1;
    const Result<IndexList> target =
        operand_is_shape ? planner.integers(1) : planner.descriptor<Descriptor>().target_shape;
    WINDROW_TRY(target);
    return detail::resolve_reshape(planner.input(0).shape(), detail::to_shape(*target));
  }

  WINDROW_NOINLINE static constexpr bool view_as(Value& value, const Shape& shape) noexcept {
    const Result<BoundedLayout> view = detail::reshape_layout(value.layout, shape);
    if (view) value.layout = *view;
    return view.ok();
  }
};

}  // namespace ops
}  // namespace windrow
