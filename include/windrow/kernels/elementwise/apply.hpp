/// \file
/// From an operator of the element-wise engine to a public function: checks the tensors, and runs
/// it. They may have any strides. The output may be exactly an input; other overlap is refused.
#pragma once

#include <windrow/kernels/elementwise/binary_operands.hpp>
#include <windrow/kernels/elementwise/engine.hpp>
#include <windrow/kernels/scheduler.hpp>

namespace windrow::detail {

/// Whether all the tensors have the same element type, and it is `T`.
template <typename T, typename... Tensors>
concept AllOf = (std::is_same_v<T, ValueOf<Tensors>> && ...);

template <TensorLike Input, TensorLike Output>
Result<Loops<2>> unary_loops(const Input& input, const Output& output) noexcept {
  if constexpr (StaticShape<LayoutOf<Input>> && StaticShape<LayoutOf<Output>>)
    static_assert(pattern_of<LayoutOf<Input>>.shape() == pattern_of<LayoutOf<Output>>.shape(),
                  "the output's shape is not the input's");
  WINDROW_TRY(check_memory(output, input));
  WINDROW_TRY(expect_shape(Subject::Output, output.layout(), input.layout()));
  return merge_axes(input.layout(), output.layout());
}

inline namespace WINDROW_ISA {

/// Writes `op` of one input, or of two that broadcast.
template <typename Op, TensorLike Output, TensorLike... Inputs>
Status apply(const Op& op, const Scheduler& scheduler, Output& output, const Inputs&... inputs) {
  const auto loops = [&] {
    if constexpr (sizeof...(Inputs) == 1)
      return unary_loops(inputs..., output);
    else
      return checked_loops(inputs..., output);
  }();
  WINDROW_TRY(loops);
  constexpr Index bytes_touched = (sizeof(ValueOf<Output>) + ... + sizeof(ValueOf<Inputs>));
  run_split(scheduler, loops->size, bytes_touched, [&](Range range, Index /*part*/) {
    elementwise(*loops, op, inputs.data()..., output.data(), range);
  });
  return {};
}

/// The same, for an operator whose making may have been refused.
template <typename Op, TensorLike Output, TensorLike... Inputs>
Status apply(const Result<Op>& op, const Scheduler& scheduler, Output& output,
             const Inputs&... inputs) {
  return op ? detail::apply(*op, scheduler, output, inputs...) : op.status();
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
