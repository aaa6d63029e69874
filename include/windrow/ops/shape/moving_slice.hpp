/// \file
/// A slice of a fixed shape whose place is computed as it runs, such as `x[i]`. No view can follow
/// it, so it is a step that copies.
#pragma once

#include <windrow/graph/sliding.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

/// The step. Its inputs are the dense tensor, and where the block begins along the first axes. A
/// third, if any, is the block's size, which must be as planned.
struct MovingSlice {
  Shape shape;
  Shape block;
  Index element_bytes;
  Index moving_axes;  ///< A bit for each whose begin is read.
  Index wraps;        ///< Not 0 if a negative begin counts from the end.

  static void run(const Call& call) noexcept {
    const auto& [shape, block, element_bytes, moving_axes, wraps] = call.parameters<MovingSlice>();
    const Byte* from = call.inputs[0];
    Index pitch[max_rank]{};
    Index outer = shape.rank();  // The axes from this one on make one run.
    Index run_bytes = element_bytes;
    for (Index axis = shape.rank(), bytes = element_bytes; axis-- > 0; bytes *= shape[axis]) {
      const Index given = (moving_axes >> axis & 1) != 0 ? call.in<std::int32_t>(1)[axis] : 0;
      const Index begin = given < 0 && wraps != 0 ? given + shape[axis] : given;
      if (begin < 0 || begin > shape[axis] - block[axis])
        return call.fail(Status{Error::OutOfRange, Subject::Begin}.on_axis(axis).expecting(
            shape[axis] - block[axis], given));
      const Index size = call.inputs[2] != nullptr ? call.in<std::int32_t>(2)[axis] : block[axis];
      if ((size == -1 ? shape[axis] - begin : size) != block[axis])
        return call.fail(Status{Error::ExtentMismatch, Subject::Size}.on_axis(axis).expecting(
            block[axis], size));
      from += begin * (pitch[axis] = bytes);
      if (run_bytes == bytes && outer == axis + 1) run_bytes *= block[--outer];
    }
    const Index total = block.size() * element_bytes;
    for (Index run = 0; run * run_bytes < total; ++run) {
      Index offset = 0;
      for (Index axis = outer, rest = run; axis-- > 0; rest /= block[axis])
        offset += rest % block[axis] * pitch[axis];
      move_down(call.output + run * run_bytes, from + offset, run_bytes);
    }
  }

  /// For a node whose input 1 has `count` begins.
  constexpr Status plan(Planner& planner, Index count, const Shape& result,
                        const Value& size = absent) const noexcept {
    const Value operands[]{planner.dense(planner.input(0)), planner.dense(planner.input(1)),
                           planner.dense(size)};
    WINDROW_TRY(expect_type(Subject::Begin, operands[1].type, DataType::Int32));
    WINDROW_TRY(expect_count(Subject::Begin, operands[1].size(), count));
    const Value output = planner.allocate({operands[0].type, result});
    planner.add_step(run, *this, std::span<const Value>{operands, size.present() ? 3U : 2U}, output,
                     {.cost_per_unit = 2 * output.size() * element_bytes, .can_fail = true});
    return planner.set_output(output);
  }
};

/// For SLICE with a known size: input 2, or else the one `described`.
constexpr Status plan_moving_block(Planner& planner, const IndexList& described) noexcept {
  const Value& input = planner.input(0);
  const Result<IndexList> size = planner.integers_or(2, described);
  WINDROW_TRY(size);
  WINDROW_TRY(expect_count(Subject::Size, size->size(), input.rank()));
  const Shape block = to_shape(*size);
  for (Index axis = 0; axis < input.rank(); ++axis) {
    if (block[axis] == -1) return Status{Error::Unsupported, Subject::ChangingShape}.on_axis(axis);
    if (block[axis] < 0 || block[axis] > input.extent(axis))
      return Status{Error::OutOfRange, Subject::Size}.on_axis(axis).expecting(input.extent(axis),
                                                                              block[axis]);
  }
  return MovingSlice{input.shape(), block, size_of(input.type), -1, 0}.plan(planner, input.rank(),
                                                                            block);
}

/// For SLICE with a size that is not known either. The result has its declared shape.
constexpr Status plan_declared_block(Planner& planner) noexcept {
  const Value& input = planner.input(0);
  const Value& size = planner.input(2);
  const Shape& block = planner.declared_output().shape;
  WINDROW_TRY(expect_type(Subject::Size, size.type, DataType::Int32));
  WINDROW_TRY(expect_count(Subject::Size, size.size(), input.rank()));
  bool fits = block.rank() == input.rank() && block.size() > 0;
  for (Index axis = 0; axis < block.rank(); ++axis)
    fits = fits && block[axis] <= input.extent(axis);
  if (!fits) return Status{Error::NotConstant}.about(Subject::Input, 2);
  return MovingSlice{input.shape(), block, size_of(input.type), -1, 0}.plan(planner, input.rank(),
                                                                            block, size);
}

/// For STRIDED_SLICE, where each term is an index or a whole axis.
constexpr Status plan_moving_index(Planner& planner) noexcept {
  const Value& input = planner.input(0);
  const auto terms = planner.descriptor<StridedSliceDescriptor>();
  const Result<IndexList> strides = planner.integers(3);
  WINDROW_TRY(strides);
  const Index count = strides->size();
  if (count > input.rank() || terms.ellipsis_mask != 0 || terms.new_axis_mask != 0)
    return Status{Error::Unsupported, Subject::ChangingShape};
  MovingSlice slice{input.shape(), input.shape(), size_of(input.type), 0, 1};
  Shape result;
  for (Index axis = 0; axis < input.rank(); ++axis) {
    const auto has = [&](std::int32_t mask) { return axis < count && (mask >> axis & 1) != 0; };
    const bool is_index = has(terms.shrink_axis_mask);
    if (axis < count &&
        ((*strides)[axis] != 1 || !(is_index || has(terms.begin_mask & terms.end_mask))))
      return Status{Error::Unsupported, Subject::ChangingShape}.on_axis(axis);
    if (is_index) slice.block[axis] = 1;
    if (is_index && !has(terms.begin_mask)) slice.moving_axes |= Index{1} << axis;
    if (!is_index) result.push_back(input.extent(axis));
  }
  return slice.plan(planner, count, result);
}

}  // namespace windrow::detail
