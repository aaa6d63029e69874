/// \file
/// SOFTMAX, in float and int8.
#pragma once

#include <windrow/kernels/softmax.hpp>
#include <windrow/ops/definition.hpp>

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
    using namespace detail;
    return with_type<set, float, std::int8_t>(planner.input(0).type, [&]<typename T>(T) {
      const TensorInfo& declared = planner.declared_output();
      WINDROW_TRY(expect_type(Subject::Output, declared.type, data_type_of<T>));
      const Value input = planner.dense(planner.input(0));
      const auto plan = plan_softmax<T>(input.shape(), planner.descriptor<Descriptor>(),
                                        input.quantization, declared.quantization);
      WINDROW_TRY(plan);
      const Value output = planner.allocate(input.shape());
      planner.add_step(run<T>, *plan, {&input}, output, {plan->rows, plan->cost_per_row()});
      return planner.set_output(output);
    });
  }

 private:
  template <typename T>
  static void run(const Call& call) noexcept {
    detail::run_softmax(call.parameters<detail::SoftmaxPlan>(), call.in<T>(0), call.out<T>(),
                        call.range());
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
