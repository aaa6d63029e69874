/// \file
/// GATHER and GATHER_ND: the parts of a tensor that indices name. An index that is out of range
/// fails the run, or the planning if it is known by then.
#pragma once

#include <windrow/kernels/movement/gather.hpp>
#include <windrow/ops/support/known.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow {

/// Which axis GATHER indexes.
struct GatherDescriptor {
  std::int32_t axis = 0;  ///< Negative counts from the end.
  std::int32_t batch_axes =
      0;  ///< How many leading axes of the tensor and the indices run together.
};

namespace detail {

inline void run_gather(const Call& call) noexcept {
  const Status status =
      gather(call.parameters<GatherPlan>(), call.inputs[0], call.inputs[1], call.output);
  if (!status) call.fail(status);
}

/// Whether there are few enough indices to check while planning, and all are in range.
constexpr bool are_known_to_fit(const GatherPlan& plan, const Value& indices) noexcept {
  const Index count = indices.size();
  if (!indices.place.known || !is_dense(indices.layout) || count > 512) return false;
  const Byte* const first = indices.place.data + indices.place.offset;
  for (Index i = 0; i < count; ++i)
    if (const std::int64_t index = index_at(first, plan.index_width, i);
        index < 0 || index >= plan.extents[i % plan.coordinates])
      return false;
  return true;
}

/// `plan` comes with the axes that are indexed.
WINDROW_COLD constexpr Value gathered(Planner& planner, const Value& input, const Value& indices,
                                      GatherPlan plan, const Shape& shape) noexcept {
  const Value result = planner.allocate({input.type, shape, input.quantization});
  if (result.size() == 0) return result;
  const Index end = plan.first_axis + plan.coordinates;
  for (Index axis = plan.first_axis; axis < end; ++axis)
    plan.extents[axis - plan.first_axis] = input.extent(axis);
  plan.run = size_between(input.shape(), end, input.rank()) * size_of(input.type);
  plan.index_width = size_of(indices.type);
  const Value from = planner.dense(input);
  const Value places = planner.dense(indices);
  planner.add_step(
      run_gather, plan, {&from, &places}, result,
      {.cost_per_unit = result.place.buffer_bytes, .can_fail = !are_known_to_fit(plan, indices)});
  return result;
}

/// A few indices that are known pick a view if they are evenly spaced, and otherwise take a copy
/// each. So a gather from a shape is known too.
WINDROW_COLD constexpr Status plan_known_gather(Planner& planner, const Value& input,
                                                const Value& indices, Index axis,
                                                const Shape& shape) noexcept {
  const Index count = indices.size();
  Index picked[IndexList::capacity]{};
  bool is_even = true;
  for (Index i = 0; i < count; ++i) {
    const std::int64_t index = known_integer(indices, i);
    if (index < 0 || index >= input.extent(axis))
      return index_out_of_range(axis, input.extent(axis), index);
    picked[i] = static_cast<Index>(index);
    is_even = is_even && (i < 2 || picked[i] - picked[i - 1] == picked[1] - picked[0]);
  }
  WINDROW_TRY(shape.check(size_of(input.type)));
  Value result = along(input, axis, picked[0], count, picked[1] - picked[0]);
  if (!is_even) {
    result = planner.allocate_for_inputs(result.info());
    for (Index i = 0; i < count && result.size() > 0; ++i)
      planner.copy(along(input, axis, picked[i], 1), along(result, axis, i, 1));
  }
  return set_moved_output(planner, reshaped(planner, result, shape));
}

WINDROW_COLD constexpr Status plan_gather(Planner& planner, Index input_slot, Index indices_slot,
                                          const GatherDescriptor& descriptor) noexcept {
  const Value& input = planner.input(input_slot);
  const Value& indices = planner.input(indices_slot);
  WINDROW_TRY(expect_indices(planner, indices_slot));
  const Result<Index> axis = resolve_axis(descriptor.axis, input.rank());
  WINDROW_TRY(axis);
  const Index batch_axes = descriptor.batch_axes + (descriptor.batch_axes < 0 ? indices.rank() : 0);
  if (const Index most = min_of(*axis, indices.rank()); batch_axes < 0 || batch_axes > most)
    return Status{Error::OutOfRange, Subject::BatchAxes}.expecting(most, descriptor.batch_axes);
  for (Index batch = 0; batch < batch_axes; ++batch)
    if (indices.extent(batch) != input.extent(batch))
      return Status{Error::ExtentMismatch, Subject::Indices}.on_axis(batch).expecting(
          input.extent(batch), indices.extent(batch));

  Shape shape;
  append_axes(shape, input.shape(), 0, *axis);
  append_axes(shape, indices.shape(), batch_axes, indices.rank());
  append_axes(shape, input.shape(), *axis + 1, input.rank());
  if (indices.place.known && batch_axes == 0 && indices.size() <= IndexList::capacity)
    return plan_known_gather(planner, input, indices, *axis, shape);
  const GatherPlan plan{.batches = size_between(input.shape(), 0, batch_axes),
                        .outer = size_between(input.shape(), batch_axes, *axis),
                        .count = size_between(indices.shape(), batch_axes, indices.rank()),
                        .first_axis = *axis};
  return set_moved_output(planner, gathered(planner, input, indices, plan, shape));
}

}  // namespace detail

namespace ops {

/// GATHER, and Arm NN's Gather. Input 1 holds the indices.
struct Gather {
  using Descriptor = GatherDescriptor;
  static constexpr Signature signature{.name = "GATHER",
                                       .builtin = Builtin::Gather,
                                       .layers = {ArmnnLayer::Gather},
                                       .min_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::gather);
    if (node.is_armnn())
      return node.store(Descriptor{options.get<std::int32_t>(armnn::gather::axis)});
    return node.store(Descriptor{options.get<std::int32_t>(tflite::gather::axis),
                                 options.get<std::int32_t>(tflite::gather::batch_axes)});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_gather(planner, 0, 1, planner.descriptor<Descriptor>());
  }
};

/// GATHER_ND, and Arm NN's GatherNd. Each row of input 1 holds leading coordinates of input 0.
struct GatherNd {
  static constexpr Signature signature{.name = "GATHER_ND",
                                       .builtin = Builtin::GatherNd,
                                       .layers = {ArmnnLayer::GatherNd},
                                       .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const Value& indices = planner.input(1);
    WINDROW_TRY(expect_indices(planner, 1));
    const Index last = indices.rank() - 1;
    if (last < 0) return Status{Error::RankMismatch, Subject::Indices}.expecting(1, 0);
    const Index coordinates = indices.extent(last);
    if (coordinates > input.rank())
      return Status{Error::TooLarge, Subject::Indices}.on_axis(last).expecting(input.rank(),
                                                                               coordinates);
    Shape shape;
    append_axes(shape, indices.shape(), 0, last);
    append_axes(shape, input.shape(), coordinates, input.rank());
    const GatherPlan plan{.count = size_between(indices.shape(), 0, last),
                          .coordinates = coordinates};
    return set_moved_output(planner, gathered(planner, input, indices, plan, shape));
  }
};

}  // namespace ops
}  // namespace windrow
