/// \file
/// Plans a SOFTMAX whose result is int16.
#pragma once

#include <windrow/kernels/normalize/softmax_int16.hpp>
#include <windrow/kernels/softmax.hpp>
#include <windrow/ops/support/int16_tables.hpp>
#include <windrow/ops/support/rescaling.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline void int16_softmax_step(const Call& call) noexcept {
  const auto& plan = call.parameters<Int16Softmax>();
  for (Index row = call.begin; row < call.end; ++row)
    plan.run_row(call.inputs[1], call.inputs[2], call.in<std::int16_t>(0) + plan.row_start(row),
                 call.out<std::int16_t>() + plan.row_start(row));
}

inline void widening_softmax_step(const Call& call) noexcept {
  run_softmax(call.parameters<SoftmaxPlan>(), call.in<std::int8_t>(0), call.out<std::int16_t>(),
              call.range());
}

/// `prepare` is SOFTMAX's own, for an Arm NN layer, which works on real values.
WINDROW_RARE constexpr Status plan_softmax_to_int16(Planner& planner,
                                                    Status (*prepare)(Planner&)) noexcept {
  const auto descriptor = planner.descriptor<SoftmaxDescriptor>();
  if (planner.is_armnn()) return plan_in_floats(planner, prepare, descriptor);
  const Value input = planner.dense(planner.input(0));
  const Quantization result = planner.declared_output().quantization;
  const bool widens = input.type == DataType::Int8;
  const auto plan = widens ? plan_softmax<std::int8_t, std::int16_t>(input.shape(), descriptor,
                                                                     input.quantization, result)
                           : plan_softmax<float>(input.shape(), descriptor, {}, {});
  WINDROW_TRY(plan);
  const Value output = planner.allocate(input.shape());
  const Work work{plan->rows, plan->cost_per_row()};
  if (widens) {
    planner.add_step(widening_softmax_step, *plan, input, output, work);
    return planner.set_output(output);
  }

  WINDROW_TRY(expect_type(Subject::Output, output.type, input.type));
  WINDROW_TRY(check_quantization<std::int16_t>(input.quantization, Subject::Input));
  WINDROW_TRY(expect_quantization(result, {0x1p-15F, 0}));
  const float step = as_rounded(input.quantization.scale * min_of(descriptor.beta, 0x1p80F));
  const Value powers = derive_interpolation<exponential>(planner, Int16Softmax::powers);
  const Value reciprocals =
      derive_interpolation<Int16Softmax::reciprocal>(planner, Int16Softmax::reciprocals);
  planner.add_step(int16_softmax_step,
                   Int16Softmax{*plan, double_ratio(double(step) / (10.0 / 65535))},
                   {&input, &powers, &reciprocals}, output, work);
  return planner.set_output(output);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
