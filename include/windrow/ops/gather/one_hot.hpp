/// \file
/// ONE_HOT: a new axis that holds one value at each index, and another everywhere else.
#pragma once

#include <windrow/kernels/movement/gather.hpp>
#include <windrow/ops/support/known.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow {

/// Where the new axis goes.
struct OneHotDescriptor {
  std::int32_t axis = -1;  ///< Of the result. Negative counts from the end.
};

namespace ops {

/// ONE_HOT. Its inputs are the indices, the new axis's extent, and the values for on and for off.
struct OneHot {
  using Descriptor = OneHotDescriptor;
  static constexpr Signature signature{
      .name = "ONE_HOT", .builtin = Builtin::OneHot, .min_inputs = 4};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    return node.store(
        Descriptor{node.options(tflite::tag::one_hot).get<std::int32_t>(tflite::one_hot::axis)});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_indices(planner, 0));
    const Shape& given = planner.input(0).shape();
    const Result<Index> axis =
        resolve_axis(planner.descriptor<Descriptor>().axis, given.rank() + 1);
    WINDROW_TRY(axis);
    const Result<Index> depth = lone_integer(planner, 1, Subject::Size);
    WINDROW_TRY(depth);
    const DataType type = planner.declared_output().type;
    for (const Index slot : {2, 3}) WINDROW_TRY(scalar_input(planner, slot, type));

    Shape shape;
    append_axes(shape, given, 0, *axis);
    shape.push_back(*depth);
    append_axes(shape, given, *axis, given.rank());
    const Value result = planner.allocate(shape);
    if (result.size() == 0) return planner.set_output(result);
    const Value indices = planner.dense(planner.input(0));
    const Index outer = size_between(given, 0, *axis);
    planner.add_step(run,
                     OneHotPlan{*depth, given.size() / outer, size_of(type), size_of(indices.type)},
                     {&indices, &planner.input(2), &planner.input(3)}, result,
                     {outer, result.place.buffer_bytes / outer});
    return planner.set_output(result);
  }

 private:
  static void run(const Call& call) noexcept {
    detail::one_hot(call.parameters<detail::OneHotPlan>(), call.inputs[0], call.inputs[1],
                    call.inputs[2], call.output, call.range());
  }
};

}  // namespace ops
}  // namespace windrow
