/// \file
/// REVERSE_V2: the same elements, with some axes running backwards. A view.
#pragma once

#include <windrow/ops/support/views.hpp>

namespace windrow::ops {

/// REVERSE_V2, and Arm NN's ReverseV2. Input 1 lists the axes.
struct Reverse {
  static constexpr Signature signature{.name = "REVERSE_V2",
                                       .builtin = Builtin::ReverseV2,
                                       .layers = {ArmnnLayer::ReverseV2},
                                       .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Result<IndexList> axes = planner.integers(1);
    WINDROW_TRY(axes);
    Value view = planner.input(0);
    bool listed[max_rank]{};
    for (Index i = 0; i < axes->size(); ++i) {
      const Result<Index> axis = resolve_axis((*axes)[i], view.rank());
      WINDROW_TRY(axis);
      if (std::exchange(listed[*axis], true))
        return Status{Error::Repeated, Subject::Axis}.given(*axis);
      view = along(view, *axis, view.extent(*axis) - 1, view.extent(*axis), -1);
    }
    return set_moved_output(planner, view);
  }
};

}  // namespace windrow::ops
