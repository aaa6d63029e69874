/// \file
/// SLICE: a block given by where it begins and its size. A view.
#pragma once

#include <windrow/ops/shape/moving_slice.hpp>
#include <windrow/ops/shape/slicing.hpp>
#include <windrow/ops/support/known.hpp>

namespace windrow {

/// One entry for each axis. Used when the node does not have them as inputs 1 and 2.
struct SliceDescriptor {
  IndexList begin{};
  IndexList size{};  ///< -1 runs to the end of the axis.
};

namespace ops {

/// SLICE, and Arm NN's Slice.
struct Slice {
  using Descriptor = SliceDescriptor;
  static constexpr Signature signature{
      .name = "SLICE", .builtin = Builtin::Slice, .layers = {ArmnnLayer::Slice}, .max_inputs = 3};

  static constexpr Status parse(NodeReader& node) noexcept {
    if (!node.is_armnn()) WINDROW_TRY(node.expect_inputs(3));
    const fb::Table options = node.is_armnn() ? node.options() : fb::Table{};
    namespace slot = detail::armnn::slice;
    return node.store(Descriptor{NodeReader::integers(options, slot::begin),
                                 NodeReader::integers(options, slot::size)});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Value& input = planner.input(0);
    const auto block = planner.descriptor<Descriptor>();
    if (detail::stays_unknown(planner, 2)) return detail::plan_declared_block(planner);
    if (detail::stays_unknown(planner, 1)) return detail::plan_moving_block(planner, block.size);
    const Result<IndexList> begin = planner.integers_or(1, block.begin);
    WINDROW_TRY(begin);
    const Result<IndexList> size = planner.integers_or(2, block.size);
    WINDROW_TRY(size);
    WINDROW_TRY(detail::expect_count(Subject::Begin, begin->size(), input.rank()));
    WINDROW_TRY(detail::expect_count(Subject::Size, size->size(), input.rank()));

    // Sizes become distances, so that an end past 2^31 need not be written down.
    StridedSliceDescriptor slice{.begin = *begin, .end = *size, .offset = true};
    for (Index axis = 0; axis < input.rank(); ++axis) {
      const Index first = (*begin)[axis];
      const Index count = (*size)[axis];
      if (first < 0 || first > input.extent(axis))
        return Status{Error::OutOfRange, Subject::Begin}.on_axis(axis).expecting(input.extent(axis),
                                                                                 first);
      if (count < -1 || count > input.extent(axis) - first)
        return Status{Error::OutOfRange, Subject::Size}.on_axis(axis).expecting(
            input.extent(axis) - first, count);
      slice.stride.push_back(1);
      if (count == -1) slice.end_mask |= 1 << axis;
    }
    return detail::plan_slice(planner, slice);
  }
};

}  // namespace ops
}  // namespace windrow
