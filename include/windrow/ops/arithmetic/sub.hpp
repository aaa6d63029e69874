/// \file
/// SUB: the difference of two tensors that broadcast, plain or quantised, with a fused activation.
#pragma once

#include <windrow/kernels/subtract.hpp>
#include <windrow/ops/arithmetic/add.hpp>
#include <windrow/ops/support/combination.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// SUB, and Arm NN's Subtraction.
struct Sub {
  using Descriptor = AddDescriptor;
  static constexpr Signature signature{
      .name = "SUB", .builtin = Builtin::Sub, .layers = {ArmnnLayer::Subtraction}, .min_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    return detail::parse_sum(node, detail::tflite::tag::sub);
  }

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const auto options = planner.descriptor<Descriptor>();
    const SumForm form =
        options.power_of_two_int16 != 0 ? SumForm::SubtractPowerOfTwo : SumForm::Subtract;
    const auto plan = [&]<typename T>(T) {
      constexpr Engine engine = sizeof(T) < 4 ? sum_engine<T> : engine_for<T>;  // ADD's routine.
      return plan_elementwise<engine>(
          planner, make_difference<T>(options.activation, binary_quantization(planner), form));
    };
    return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t, std::int32_t,
                     std::int64_t>(planner.input(0).type, plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
