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
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::strided_slice);
    Descriptor slice;
    if (node.is_armnn()) {
      int next = armnn::strided_slice::begin;  // The lists below are in the order of their slots.
      for (IndexList* list : {&slice.begin, &slice.end, &slice.stride})
        *list = NodeReader::integers(options, next++);
      for (std::int32_t* mask : {&slice.begin_mask, &slice.end_mask, &slice.shrink_axis_mask,
                                 &slice.ellipsis_mask, &slice.new_axis_mask})
        *mask = options.get<std::int32_t>(next++);
      slice.data_layout = DataLayout{options.get<std::uint8_t>(armnn::strided_slice::layout)};
    } else {
      int next = tflite::strided_slice::begin_mask;
      for (std::int32_t* mask : {&slice.begin_mask, &slice.end_mask, &slice.ellipsis_mask,
                                 &slice.new_axis_mask, &slice.shrink_axis_mask})
        *mask = options.get<std::int32_t>(next++);
      slice.offset = options.get<bool>(tflite::strided_slice::offset);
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
