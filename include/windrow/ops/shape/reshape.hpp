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
    using namespace detail;
    const int slot = node.is_armnn() ? armnn::reshape::shape : tflite::reshape::shape;
    const IndexList target = NodeReader::integers(node.options(tflite::tag::reshape), slot);
    const bool is_old_scalar = !node.is_armnn() && target.size() == 1 && target[0] == 0;
    return node.store(Descriptor{is_old_scalar ? IndexList{} : target});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Value& operand = planner.input(1);
    IndexList target = planner.descriptor<Descriptor>().target_shape;
    if (operand.type == DataType::Int32 && operand.rank() == 1)
      WINDROW_TRY(planner.read_integers(1, target));
    Value result = planner.input(0);
    Shape shape = detail::to_shape(target);
    WINDROW_TRY(detail::complete_shape(result.shape(), shape));
    BoundedLayout view{shape};
    if (detail::restride(view, result.layout) >= 0) {
      result = planner.dense(result);
      view = BoundedLayout{shape};
    }
    result.layout = view;
    return planner.set_output(result);
  }
};

}  // namespace ops
}  // namespace windrow
