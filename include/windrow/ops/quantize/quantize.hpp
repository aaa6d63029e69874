/// \file
/// QUANTIZE: to int8, uint8 or int16, from floats or from any of those three.
#pragma once

#include <windrow/kernels/quantize.hpp>
#include <windrow/ops/support/elementwise.hpp>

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
                return plan_elementwise(
                    planner, make_requantizer<From, To>(input.quantization, output.quantization));
              });
        });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
