/// \file
/// MEAN, in float and int8. It reads a view where it lies.
#pragma once

#include <windrow/kernels/mean.hpp>
#include <windrow/ops/support/kernel_table.hpp>

namespace windrow::detail {

using MeanKernel = TypedKernel<decltype(plan_mean<float>)>;

constexpr Status plan_mean_node(Planner& planner, std::span<const MeanKernel> kernels) noexcept {
  const Value& input = planner.input(0);
  auto descriptor = planner.descriptor<MeanDescriptor>();
  if (planner.input_count() > 1) {
    const Result<IndexList> axes = planner.integers(1);
    WINDROW_TRY(axes);
    descriptor.axes = *axes;
  } else if (descriptor.axes.size() == 0) {
    for (std::int32_t axis = 0; axis < input.rank(); ++axis) descriptor.axes.push_back(axis);
  }
  const Result<Reduction> reduction = reduce_axes(input.layout, descriptor);
  WINDROW_TRY(reduction);

  const Result<MeanKernel> kernel = find_kernel(kernels, input.type);
  WINDROW_TRY(kernel);
  const TensorInfo& declared = planner.declared_output();
  WINDROW_TRY(expect_type(Subject::Output, declared.type, input.type));
  const auto plan = kernel->plan(*reduction, input.quantization, declared.quantization);
  WINDROW_TRY(plan);
  const Value output = planner.allocate(reduction->output);
  planner.add_step(kernel->run, *plan, input, output, {plan->results.size, plan->terms.size});
  return planner.set_output(output);
}

inline namespace WINDROW_ISA {

template <typename T>
void mean_step(const Call& call) noexcept {
  run_mean(call.parameters<MeanPlan>(), call.in<T>(0), call.out<T>(), call.range());
}

template <TypeSet set>
inline constexpr auto mean_kernels =
    rows_for<MeanKernel, set, float, std::int8_t>([]<typename T>(T) {
      return MeanKernel{data_type_of<T>, plan_mean<T>, mean_step<T>};
    });

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// MEAN, and Arm NN's Mean. The axes are the second input's, if there is one, and otherwise the
/// descriptor's, where an empty list stands for all of them.
struct Mean {
  using Descriptor = MeanDescriptor;
  static constexpr Signature signature{
      .name = "MEAN", .builtin = Builtin::Mean, .layers = {ArmnnLayer::Mean}, .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    if (!node.is_armnn()) WINDROW_TRY(node.expect_inputs(2));
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::reducer);
    const bool keeps =
        options.get<bool>(node.is_armnn() ? armnn::mean::keep_axes : tflite::reducer::keep_axes);
    return node.store(
        Descriptor{node.is_armnn() ? NodeReader::integers(options, armnn::mean::axes) : IndexList{},
                   keeps ? Descriptor::Axes::Kept : Descriptor::Axes::Dropped});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_mean_node(planner, detail::mean_kernels<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
