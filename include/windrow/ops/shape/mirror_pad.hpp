/// \file
/// MIRROR_PAD: a tensor with a border that reflects it.
#pragma once

#include <windrow/ops/shape/padding.hpp>

namespace windrow {

/// How a tensor is mirrored.
struct MirrorPadDescriptor {
  IndexList amounts{};  ///< Before and after, for each axis in turn. Used if there is no input 1.
  std::int32_t repeats_edge = 0;  ///< 0 for the mode REFLECT, and 1 for SYMMETRIC.
};

namespace ops {

/// MIRROR_PAD, and Arm NN's Pad in its Reflect and Symmetric modes.
struct MirrorPad {
  using Descriptor = MirrorPadDescriptor;
  static constexpr Signature signature{.name = "MIRROR_PAD",
                                       .builtin = Builtin::MirrorPad,
                                       .layers = {ArmnnLayer::MirrorPad},
                                       .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    WINDROW_TRY(node.expect_inputs(node.is_armnn() ? 1 : 2));
    const fb::Table options = node.options(tflite::tag::mirror_pad);
    if (!node.is_armnn())
      return node.store(Descriptor{{}, options.get<std::int8_t>(tflite::mirror_pad::mode)});
    return node.store(Descriptor{NodeReader::integers(options, armnn::pad::amounts),
                                 options.get<std::int8_t>(armnn::pad::mode) - 1});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const auto pad = planner.descriptor<Descriptor>();
    if (pad.repeats_edge != 0 && pad.repeats_edge != 1)
      return Status{Error::Unsupported, Subject::Padding}.given(pad.repeats_edge);
    const Result<IndexList> amounts = read_amounts(planner, 1, pad.amounts, input.rank());
    WINDROW_TRY(amounts);
    const Index skipped = 1 - pad.repeats_edge;
    for (Index i = 0; i < amounts->size(); ++i)
      if (const Index most = max_of<Index>(input.extent(i / 2) - skipped, 0); (*amounts)[i] > most)
        return Status{Error::OutOfRange, Subject::Padding}.on_axis(i / 2).expecting(most,
                                                                                    (*amounts)[i]);

    const Value result = allocate_padded(planner, input, *amounts);
    if (result.size() == 0) return set_moved_output(planner, result);
    // The result, with only the input's place on each axis before `end`.
    const auto inside = [&](Index end) {
      Value part = result;
      for (Index axis = 0; axis < end; ++axis)
        part = along(part, axis, (*amounts)[2 * axis], input.extent(axis));
      return part;
    };
    planner.copy(input, inside(input.rank()));
    // Each axis mirrors what the later ones have already padded, so corners need no copies.
    for (Index axis = input.rank(); axis-- > 0;) {
      const Value part = inside(axis);
      const Index before = (*amounts)[2 * axis];
      const Index after = (*amounts)[2 * axis + 1];
      const Index end = before + input.extent(axis);
      if (before > 0)
        planner.copy(along(part, axis, 2 * before - 1 + skipped, before, -1),
                     along(part, axis, 0, before));
      if (after > 0)
        planner.copy(along(part, axis, end - 1 - skipped, after, -1),
                     along(part, axis, end, after));
    }
    return set_moved_output(planner, result);
  }
};

}  // namespace ops
}  // namespace windrow
