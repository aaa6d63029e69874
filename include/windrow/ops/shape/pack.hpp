/// \file
/// PACK: equally shaped tensors stacked along a new axis.
#pragma once

#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/expand_dims.hpp>

namespace windrow::ops {

/// PACK, and Arm NN's Stack.
struct Pack {
  using Descriptor = ConcatenationDescriptor;
  static constexpr Signature signature{.name = "PACK",
                                       .builtin = Builtin::Pack,
                                       .layers = {ArmnnLayer::Stack},
                                       .max_inputs = max_operands};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::pack);
    const int count = node.is_armnn() ? armnn::stack::count : tflite::pack::count;
    const int axis = node.is_armnn() ? armnn::stack::axis : tflite::pack::axis;
    if (!node.is_armnn() || options.has(count))
      WINDROW_TRY(node.expect_inputs(options.get<std::int32_t>(count)));
    return node.store(Descriptor{options.get<std::int32_t>(axis)});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Index axis = planner.descriptor<Descriptor>().axis;
    return detail::plan_join(planner, axis, [&](Index slot) {
      return detail::with_new_axis(planner.input(slot), axis);
    });
  }
};

}  // namespace windrow::ops
