/// \file
/// SQUEEZE: drops axes of extent 1. A view.
#pragma once

#include <windrow/ops/definition.hpp>

namespace windrow {

/// Which axes to drop.
struct SqueezeDescriptor {
  IndexList axes{};  ///< None means every axis of extent 1.
};

namespace ops {

/// SQUEEZE. Arm NN writes it as a Reshape.
struct Squeeze {
  using Descriptor = SqueezeDescriptor;
  static constexpr Signature signature{.name = "SQUEEZE", .builtin = Builtin::Squeeze};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return node.store(Descriptor{
        NodeReader::integers(node.options(tflite::tag::squeeze), tflite::squeeze::axes)});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Value& input = planner.input(0);
    const IndexList axes = planner.descriptor<Descriptor>().axes;
    if (axes.size() > IndexList::capacity)
      return Status{Error::TooLarge, Subject::Axis}.expecting(IndexList::capacity, axes.size());
    bool listed[max_rank]{};
    for (Index i = 0; i < axes.size(); ++i) {
      const Result<Index> axis = detail::resolve_axis(axes[i], input.rank());
      WINDROW_TRY(axis);
      if (input.extent(*axis) != 1)
        return Status{Error::ExtentMismatch, Subject::Input}.on_axis(*axis).expecting(
            1, input.extent(*axis));
      listed[*axis] = true;
    }
    BoundedLayout view;
    for (Index axis = 0; axis < input.rank(); ++axis)
      if (axes.size() == 0 ? input.extent(axis) != 1 : !listed[axis])
        view.push_back(input.extent(axis), input.layout.stride(axis));
    return planner.set_output(input.viewed(view));
  }
};

}  // namespace ops
}  // namespace windrow
