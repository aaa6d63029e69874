/// \file
/// DYNAMIC_UPDATE_SLICE: a tensor with one block replaced, at a place that is data.
#pragma once

#include <windrow/kernels/movement/gather.hpp>
#include <windrow/ops/support/known.hpp>

namespace windrow::ops {

/// DYNAMIC_UPDATE_SLICE. Its inputs are the tensor, the block, and where the block starts.
struct DynamicUpdateSlice {
  static constexpr Signature signature{
      .name = "DYNAMIC_UPDATE_SLICE", .builtin = Builtin::DynamicUpdateSlice, .min_inputs = 3};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& whole = planner.input(0);
    const Value& block = planner.input(1);
    const Value& starts = planner.input(2);
    WINDROW_TRY(Status{expect_type(Subject::Input, block.type, whole.type).in_slot(1)});
    WINDROW_TRY(expect_indices(planner, 2));
    WINDROW_TRY(expect_count(Subject::Begin, starts.size(), whole.rank()));
    if (block.rank() != whole.rank())
      return Status{Error::RankMismatch}
          .about(Subject::Input, 1)
          .expecting(whole.rank(), block.rank());
    UpdatePlan plan{size_of(whole.type), size_of(starts.type), whole.rank(), {}, {}};
    for (Index axis = 0; axis < plan.rank; ++axis) {
      plan.whole[axis] = whole.extent(axis);
      plan.block[axis] = block.extent(axis);
      if (plan.block[axis] > plan.whole[axis])
        return Status{Error::TooLarge}
            .about(Subject::Input, 1)
            .on_axis(axis)
            .expecting(plan.whole[axis], plan.block[axis]);
    }
    if (block.size() == 0) return planner.set_output(whole);
    const Value result = planner.allocate(whole.info());
    planner.add_step(run, plan, planner.dense_inputs(), result, {1, result.place.buffer_bytes});
    return planner.set_output(result);
  }

 private:
  static void run(const Call& call) noexcept {
    const auto& plan = call.parameters<detail::UpdatePlan>();
    Index bytes = plan.element_bytes;
    for (Index axis = 0; axis < plan.rank; ++axis) bytes *= plan.whole[axis];
    detail::copy_run(call.inputs[0], call.output, bytes);
    detail::update_block(plan, call.inputs[1], call.inputs[2], call.output);
  }
};

}  // namespace windrow::ops
