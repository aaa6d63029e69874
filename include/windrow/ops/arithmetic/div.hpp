/// \file
/// DIV: the quotient of two tensors that broadcast, plain or quantised, with a fused activation.
#pragma once

#include <windrow/kernels/divide.hpp>
#include <windrow/kernels/elementwise/division.hpp>
#include <windrow/ops/filter/features.hpp>
#include <windrow/ops/support/combination.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// DIV, and Arm NN's Division.
struct Div {
  using Descriptor = ActivationDescriptor;
  static constexpr Signature signature{
      .name = "DIV", .builtin = Builtin::Div, .layers = {ArmnnLayer::Division}, .min_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_fused_activation(node, detail::tflite::tag::div);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Activation activation = planner.descriptor<Descriptor>().activation;
    const auto plan = [&]<typename T>(T) {
      if constexpr (std::is_floating_point_v<T>)
        return plan_elementwise(planner, Quotient::make(activation));
      else if constexpr (sizeof(T) > 1)
        return planner.map_node(lean(WholeQuotient<T>{bounds_of<T>(activation)}));
      else
        return plan_elementwise<Engine::Lean>(
            planner, OnSteps<StepQuotient, T>::make(activation, binary_quantization(planner)));
    };
    constexpr TypeSet offered{
        set.has(features::int8_division) ? set.bits : set.bits & ~types<std::int8_t>.bits};
    return with_type<offered, float, std::int8_t, std::uint8_t, std::int32_t, std::int64_t>(
        planner.input(0).type, plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
