/// \file
/// DIV: the quotient of two float tensors that broadcast, with a fused activation.
#pragma once

#include <windrow/kernels/divide.hpp>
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
    return with_type<set, float>(planner.input(0).type, [&](auto) {
      return plan_elementwise(planner, Quotient::make(activation));
    });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
