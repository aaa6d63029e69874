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
    const auto mask = [&](int builtin_slot, int armnn_slot) {
      return options.get<std::int32_t>(node.is_armnn() ? armnn_slot : builtin_slot);
    };
    Descriptor slice{.begin_mask = mask(0, 3),
                     .end_mask = mask(1, 4),
                     .ellipsis_mask = mask(2, 6),
                     .new_axis_mask = mask(3, 7),
                     .shrink_axis_mask = mask(4, 5)};
    if (node.is_armnn()) {
      slice.begin = NodeReader::integers(options, 0);
      slice.end = NodeReader::integers(options, 1);
      slice.stride = NodeReader::integers(options, 2);
      slice.data_layout = DataLayout{options.get<std::uint8_t>(8)};
    } else {
      slice.offset = options.get<bool>(5);
      WINDROW_TRY(node.expect_inputs(4));
    }
    return node.store(slice);
  }

  /// The descriptor, completed from the node's inputs.
  WINDROW_NOINLINE static constexpr Status resolve(const Planner& planner,
                                                   Descriptor& slice) noexcept {
    IndexList* const lists[]{&slice.begin, &slice.end, &slice.stride};
    for (Index slot = 1; slot < planner.input_count(); ++slot) {
      const Result<IndexList> list = planner.integers(slot);
      WINDROW_TRY(list);
      *lists[slot - 1] = *list;
    }
    return {};
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    auto slice = planner.descriptor<Descriptor>();
    WINDROW_TRY(resolve(planner, slice));
    return detail::plan_slice(planner, slice);
  }
};

}  // namespace windrow::ops
