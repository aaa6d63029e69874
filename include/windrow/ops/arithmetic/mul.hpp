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
      BinaryQuantization meaning = binary_quantization(planner);
      if constexpr (sizeof(T) == 2) {
        // The converter gives a recurrent cell's first state, of zeros, the scale 0.
        if (meaning.a.scale == 0 && planner.input(0).is_constant()) meaning.a.scale = 0x1p-126F;
        if (meaning.b.scale == 0 && planner.input(1).is_constant()) meaning.b.scale = 0x1p-126F;
      }
      return plan_elementwise<engine_for<T>>(planner, make_product<T>(activation, meaning));
    };
    return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t, std::int32_t,
                     std::int64_t>(planner.input(0).type, plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
