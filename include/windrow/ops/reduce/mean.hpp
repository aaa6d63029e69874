/// \file
/// MEAN, which reads a view where it lies. Float and int8 have small loops of their own, and the
/// other types take those of SUM.
#pragma once

#include <windrow/ops/reduce/reduction.hpp>

namespace windrow::detail {

using MeanRow = TypedKernel<decltype(plan_mean<float>)>;

constexpr Status plan_mean_node(Planner& planner, std::span<const MeanRow> kernels) noexcept {
  const Value& input = planner.input(0);
  const auto reduction = reduction_of(planner, input.layout, planner.descriptor<MeanDescriptor>());
  WINDROW_TRY(reduction);

  const Result<MeanRow> kernel = find_kernel(kernels, input.type);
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
inline constexpr auto mean_kernels = rows_for<MeanRow, set, float, std::int8_t>([]<typename T>(T) {
  return MeanRow{data_type_of<T>, plan_mean<T>, mean_step<T>};
});

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// MEAN, and Arm NN's Mean and ReduceMean. The axes are the second input's, if there is one, and
/// otherwise the descriptor's, where an empty list stands for all of them.
struct Mean {
  using Descriptor = MeanDescriptor;
  static constexpr Signature signature{.name = "MEAN",
                                       .builtin = Builtin::Mean,
                                       .layers = {ArmnnLayer::Mean, ArmnnLayer::ReduceMean},
                                       .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept { return detail::parse_reduction(node); }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    constexpr const auto& others =
        reduce_kernels<set, SumOf, 2, std::uint8_t, std::int16_t, std::int32_t>;
    if constexpr (others.count > 0)
      if (const DataType type = planner.input(0).type;
          type != DataType::Float32 && type != DataType::Int8)
        return plan_reduction_node(planner, Reduced::Mean, planner.descriptor<Descriptor>(),
                                   others);
    return plan_mean_node(planner, mean_kernels<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
