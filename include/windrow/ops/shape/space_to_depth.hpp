/// \file
/// SPACE_TO_DEPTH and DEPTH_TO_SPACE: square blocks of pixels become channels, and back. Each is
/// one strided copy.
#pragma once

#include <windrow/ops/support/views.hpp>

namespace windrow {

/// For SPACE_TO_DEPTH and DEPTH_TO_SPACE.
struct DepthBlockDescriptor {
  std::int32_t block = 2;  ///< The side of a block.
  DataLayout data_layout = DataLayout::NHWC;
  std::uint8_t reserved[3]{};  ///< Stands in for padding, which a constant expression cannot copy.
};

namespace detail {

constexpr Status parse_depth_block(NodeReader& node, std::uint8_t tag) noexcept {
  const fb::Table options = node.options(tag);
  static_assert(tflite::depth_block::size == armnn::depth_block::size);
  return node.store(DepthBlockDescriptor{
      options.get<std::int32_t>(tflite::depth_block::size),
      node.is_armnn() ? options.get<DataLayout>(armnn::depth_block::layout) : DataLayout::NHWC});
}

WINDROW_COLD constexpr Status plan_depth_block(Planner& planner, bool to_depth) noexcept {
  const auto descriptor = planner.descriptor<DepthBlockDescriptor>();
  const Index block = descriptor.block;
  WINDROW_TRY(check_image(planner.input(0), descriptor.data_layout));
  if (block <= 0) return Status{Error::NotPositive, Subject::Block}.given(block);
  Value image = in_order(planner.input(0), descriptor.data_layout);
  const Index area = bounded_product(block, block);
  Shape shape = image.shape();
  for (Index axis = 1; axis < 4; ++axis) {
    const Index factor = axis == 3 ? area : block;
    if (to_depth == (axis == 3))
      shape[axis] = bounded_product(shape[axis], factor);
    else if (shape[axis] % factor == 0)
      shape[axis] /= factor;
    else
      return Status{Error::NotDivisible, Subject::Input}.on_axis(axis).expecting(factor,
                                                                                 shape[axis]);
  }
  const Shape cut = to_depth
                        ? Shape{shape[0], shape[1], block, shape[2], block, image.extent(3)}
                        : Shape{shape[0], image.extent(1), image.extent(2), block, block, shape[3]};
  image = reshaped(planner, reshaped(planner, image, cut).transposed({0, 1, 3, 2, 4, 5}), shape);
  return set_moved_output(planner, in_order(image, descriptor.data_layout, nhwc_to_nchw));
}

}  // namespace detail

namespace ops {

/// SPACE_TO_DEPTH, and Arm NN's SpaceToDepth.
struct SpaceToDepth {
  using Descriptor = DepthBlockDescriptor;
  static constexpr Signature signature{.name = "SPACE_TO_DEPTH",
                                       .builtin = Builtin::SpaceToDepth,
                                       .layers = {ArmnnLayer::SpaceToDepth}};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_depth_block(node, detail::tflite::tag::space_to_depth);
  }
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_depth_block(planner, true);
  }
};

/// DEPTH_TO_SPACE, and Arm NN's DepthToSpace.
struct DepthToSpace {
  using Descriptor = DepthBlockDescriptor;
  static constexpr Signature signature{.name = "DEPTH_TO_SPACE",
                                       .builtin = Builtin::DepthToSpace,
                                       .layers = {ArmnnLayer::DepthToSpace}};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_depth_block(node, detail::tflite::tag::depth_to_space);
  }
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_depth_block(planner, false);
  }
};

}  // namespace ops
}  // namespace windrow
