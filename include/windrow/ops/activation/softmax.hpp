/// \file
/// SOFTMAX, in float or quantised.
#pragma once

#include <windrow/kernels/softmax.hpp>
#include <windrow/ops/activation/softmax_int16.hpp>
#include <windrow/ops/support/kernel_table.hpp>

namespace windrow::detail {

using SoftmaxKernel = TypedKernel<decltype(plan_softmax<float>)>;

constexpr Status plan_softmax_node(Planner& planner,
                                   std::span<const SoftmaxKernel> kernels) noexcept {
  const Result<SoftmaxKernel> kernel = find_kernel(kernels, planner.input(0).type);
  WINDROW_TRY(kernel);
  const TensorInfo& declared = planner.declared_output();
  WINDROW_TRY(expect_type(Subject::Output, declared.type, kernel->type));
  const Value input = planner.dense(planner.input(0));
  const auto plan = kernel->plan(input.shape(), planner.descriptor<SoftmaxDescriptor>(),
                                 input.quantization, declared.quantization);
  WINDROW_TRY(plan);
  const Value output = planner.allocate(input.shape());
  planner.add_step(kernel->run, *plan, input, output, {plan->rows, plan->cost_per_row()});
  return planner.set_output(output);
}

inline namespace WINDROW_ISA {

template <typename T>
inline void softmax_step(const Call& call) noexcept {
  run_softmax(call.parameters<SoftmaxPlan>(), call.in<T>(0), call.out<T>(), call.range());
}

template <TypeSet set>
inline constexpr auto softmax_kernels =
    rows_for<SoftmaxKernel, set, float, std::int8_t, std::uint8_t>([]<typename T>(T) {
      return SoftmaxKernel{data_type_of<T>, plan_softmax<T>, softmax_step<T>};
    });

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// SOFTMAX, and Arm NN's Softmax, which may have any axis.
struct Softmax {
  using Descriptor = SoftmaxDescriptor;
  static constexpr Signature signature{
      .name = "SOFTMAX", .builtin = Builtin::Softmax, .layers = {ArmnnLayer::Softmax}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::softmax);
    if (!node.is_armnn()) return node.store(Descriptor{options.get<float>(tflite::softmax::beta)});
    return node.store(Descriptor{options.get<float>(armnn::softmax::beta),
                                 options.get<std::int32_t>(armnn::softmax::axis, -1)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    if constexpr (set.has(DataType::Int16))
      if (planner.declared_output().type == DataType::Int16)
        return detail::plan_softmax_to_int16(planner, prepare<set>);
    return detail::plan_softmax_node(planner, detail::softmax_kernels<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
