/// \file
/// QUANTIZE: to int8, uint8 or int16, from floats or from any of those three.
#pragma once

#include <windrow/kernels/quantize.hpp>
#include <windrow/ops/support/lookup.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A change of quantisation, for `plan_lookup` or the engine.
template <typename From, typename To>
struct Requantization {
  Quantization input;
  Quantization output;

  [[nodiscard]] constexpr Status check() const noexcept {
    return check_quantizations<From, To>(input, output);
  }
  [[nodiscard]] constexpr auto make() const noexcept {
    return make_requantizer<From, To>(input, output);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// QUANTIZE, and Arm NN's Quantize. An operator set needs only the integer types.
struct Quantize {
  static constexpr Signature signature{
      .name = "QUANTIZE", .builtin = Builtin::Quantize, .layers = {ArmnnLayer::Quantize}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const TensorInfo& output = planner.declared_output();
    return with_type<set, std::int8_t, std::uint8_t, std::int16_t>(
        output.type, [&]<typename To>(To) {
          if (input.type == DataType::Float32)
            return plan_elementwise(planner, Quantizer<To>::make(output.quantization));
          return with_type<set, std::int8_t, std::uint8_t, std::int16_t>(
              input.type, [&]<typename From>(From) {
                const Requantization<From, To> change{input.quantization, output.quantization};
                if constexpr (sizeof(From) == 1 && sizeof(To) == 1)
                  return plan_lookup<From, To>(planner, change);
                else
                  return plan_elementwise(planner, change.make());
              });
        });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
