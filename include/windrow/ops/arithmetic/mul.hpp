/// \file
/// MUL: the product of two tensors that broadcast, plain or quantised, with a fused activation.
#pragma once

#include <windrow/kernels/multiply.hpp>
#include <windrow/ops/support/combination.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// MUL, and Arm NN's Multiplication.
struct Mul {
  using Descriptor = ActivationDescriptor;
  static constexpr Signature signature{.name = "MUL",
                                       .builtin = Builtin::Mul,
                                       .layers = {ArmnnLayer::Multiplication},
                                       .min_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_fused_activation(node, detail::tflite::tag::mul);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Activation activation = planner.descriptor<Descriptor>().activation;
    const auto plan = [&]<typename T>(T) {
      return plan_elementwise<engine_for<T>>(
          planner, make_product<T>(activation, binary_quantization(planner)));
    };
    return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t, std::int32_t,
                     std::int64_t>(planner.input(0).type, plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
