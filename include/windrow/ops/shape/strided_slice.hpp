/// \file
/// STRIDED_SLICE: NumPy indexing, by TensorFlow's rules in every format. A view.
#pragma once

#include <windrow/ops/shape/slicing.hpp>

namespace windrow::ops {

/// STRIDED_SLICE, and Arm NN's StridedSlice. Begin, end and strides are inputs 1 to 3 if the node
/// has them, and otherwise in the descriptor.
struct StridedSlice {
  using Descriptor = StridedSliceDescriptor;
  static constexpr Signature signature{.name = "STRIDED_SLICE",
                                       .builtin = Builtin::StridedSlice,
                                       .layers = {ArmnnLayer::StridedSlice},
                                       .max_inputs = 4};

  static constexpr Status parse(NodeReader& node) noexcept {
    const fb::Table options = node.options(32);
    Descriptor slice;
    int next = 0;  // Each list below is in the order of its slots.
    if (node.is_armnn()) {
      for (IndexList* list : {&slice.begin, &slice.end, &slice.stride})
        *list = NodeReader::integers(options, next++);
      for (std::int32_t* mask : {&slice.begin_mask, &slice.end_mask, &slice.shrink_axis_mask,
                                 &slice.ellipsis_mask, &slice.new_axis_mask})
        *mask = options.get<std::int32_t>(next++);
      slice.data_layout = DataLayout{options.get<std::uint8_t>(next)};
    } else {
      for (std::int32_t* mask : {&slice.begin_mask, &slice.end_mask, &slice.ellipsis_mask,
                                 &slice.new_axis_mask, &slice.shrink_axis_mask})
        *mask = options.get<std::int32_t>(next++);
      slice.offset = options.get<bool>(next);
      WINDROW_TRY(node.expect_inputs(4));
    }
    return node.store(slice);
  }

  /// The descriptor, completed from the node's inputs.
  WINDROW_NOINLINE static constexpr Status resolve(const Planner& planner,
                                                   Descriptor& slice) noexcept {
    IndexList* const lists[]{&slice.begin, &slice.end, &slice.stride};
    for (Index slot = 1; slot < planner.input_count(); ++slot)
      WINDROW_TRY(planner.read_integers(slot, *lists[slot - 1]));
    return {};
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    auto slice = planner.descriptor<Descriptor>();
    WINDROW_TRY(resolve(planner, slice));
    return detail::plan_slice(planner, slice);
  }
};

}  // namespace windrow::ops
