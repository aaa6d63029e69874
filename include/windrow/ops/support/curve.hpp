/// \file
/// Plans an activation, in float or int8, from its curve alone.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {

/// A parameter of Arm NN's Activation layer, whose meaning depends on the function.
enum class ArmnnParameter : std::uint8_t { A = 1, B = 2 };

constexpr float read_parameter(const NodeReader& node, ArmnnParameter which) noexcept {
  return node.options().get<float>(static_cast<int>(which));
}

inline namespace WINDROW_ISA {

template <TypeSet set, typename Curve>
constexpr Status plan_curve(Planner& planner, const Curve& curve) noexcept {
  const Value& input = planner.input(0);
  return with_type<set, float, std::int8_t>(input.type, [&]<typename T>(T) {
    return plan_elementwise(
        planner, make_curve<T>(curve, input.quantization, planner.declared_output().quantization));
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
