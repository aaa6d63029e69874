/// \file
/// L2_NORMALIZATION, in float or on bytes.
#pragma once

#include <windrow/kernels/normalize/l2.hpp>
#include <windrow/kernels/softmax_int8.hpp>
#include <windrow/ops/support/reals.hpp>
#include <windrow/ops/support/rescaling.hpp>

namespace windrow {

/// The options of L2_NORMALIZATION, which only Arm NN's files can set.
struct L2NormalizationDescriptor {
  float epsilon = 1e-12F;  ///< What a smaller sum of squares of floats counts as.
  std::int32_t axis = -1;  ///< A negative one counts from the end.
};

}  // namespace windrow

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
void l2_normalization_step(const Call& call) noexcept {
  const auto& plan = call.parameters<L2Plan>();
  for (Index row = call.begin; row < call.end; ++row)
    l2_normalize_row(plan, call.in<T>(0) + plan.row_start(row),
                     call.out<T>() + plan.row_start(row));
}

WINDROW_RARE constexpr Status plan_l2_normalization(Planner& planner, Routine run) noexcept {
  const auto descriptor = planner.descriptor<L2NormalizationDescriptor>();
  const Value input = planner.dense(planner.input(0));
  WINDROW_TRY(expect_type(Subject::Output, planner.declared_output().type, input.type));
  const Result<Index> axis = resolve_axis(descriptor.axis, input.rank());
  WINDROW_TRY(axis);
  const L2Plan plan{rows_along(input.shape(), *axis), descriptor.epsilon,
                    input.quantization.zero_point};
  const Value output = planner.allocate(input.shape());
  planner.add_step(run, plan, input, output, {plan.rows, plan.cost_per_row()});
  return planner.set_output(output);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// L2_NORMALIZATION, and Arm NN's L2Normalization, which works along the channels.
struct L2Normalization {
  using Descriptor = L2NormalizationDescriptor;
  static constexpr Signature signature{.name = "L2_NORMALIZATION",
                                       .builtin = Builtin::L2Normalization,
                                       .layers = {ArmnnLayer::L2Normalization}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    const fb::Table options = node.options(tflite::tag::l2_normalization);
    if (node.is_armnn())
      return node.store(
          Descriptor{options.get<float>(armnn::l2_normalization::epsilon, 1e-12F),
                     options.get<std::int8_t>(armnn::l2_normalization::layout, 1) == 1 ? -3 : -1});
    if (const auto fused = options.get<std::int8_t>(tflite::arithmetic::activation); fused != 0)
      return Status{Error::Unsupported, Subject::Activation}.given(fused);
    return node.store(Descriptor{});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    if (computed_type(planner) != input.type)
      return plan_in_floats(planner, prepare<set>, planner.descriptor<Descriptor>());
    return with_type<set, float, std::int8_t, std::uint8_t>(
        input.type, [&]<typename T>(T) -> Status {
          if constexpr (std::is_integral_v<T>) {
            WINDROW_TRY(check_quantization<T>(input.quantization, Subject::Input));
            WINDROW_TRY(
                expect_quantization(planner.declared_output().quantization, unit_quantization<T>));
          }
          return plan_l2_normalization(planner, l2_normalization_step<T>);
        });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
