/// \file
/// LOG_SOFTMAX, in float or on bytes.
#pragma once

#include <windrow/kernels/normalize/log_softmax.hpp>
#include <windrow/ops/activation/softmax.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
void log_softmax_step(const Call& call) noexcept {
  const auto& plan = call.parameters<SoftmaxPlan>();
  for (Index row = call.begin; row < call.end; ++row)
    log_softmax_row(plan, call.in<T>(0) + plan.row_start(row), call.out<T>() + plan.row_start(row));
}

template <TypeSet set>
inline constexpr auto log_softmax_kernels =
    rows_for<SoftmaxKernel, set, float, std::int8_t, std::uint8_t>([]<typename T>(T) {
      return SoftmaxKernel{data_type_of<T>, plan_log_softmax<T>, log_softmax_step<T>};
    });

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// LOG_SOFTMAX, and Arm NN's LogSoftmax, which may have any `beta` and any axis.
struct LogSoftmax {
  using Descriptor = SoftmaxDescriptor;
  static constexpr Signature signature{
      .name = "LOG_SOFTMAX", .builtin = Builtin::LogSoftmax, .layers = {ArmnnLayer::LogSoftmax}};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    if (!node.is_armnn()) return node.store(Descriptor{});
    return node.store(Descriptor{node.options().get<float>(armnn::softmax::beta, 1),
                                 node.options().get<std::int32_t>(armnn::softmax::axis, -1)});
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    if (computed_type(planner) != planner.input(0).type)
      return plan_in_floats(planner, prepare<set>, planner.descriptor<Descriptor>());
    return plan_softmax_node(planner, log_softmax_kernels<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
