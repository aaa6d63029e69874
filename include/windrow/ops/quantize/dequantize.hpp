/// \file
/// DEQUANTIZE: to floats, from int8, uint8, int16 or float16. That of weights is done while
/// planning.
#pragma once

#include <windrow/kernels/dequantize.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// DEQUANTIZE, and Arm NN's Dequantize. An operator set needs only the input's type.
struct Dequantize {
  static constexpr Signature signature{
      .name = "DEQUANTIZE", .builtin = Builtin::Dequantize, .layers = {ArmnnLayer::Dequantize}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    const auto plan = [&]<typename T>(T) {
      return plan_elementwise(planner, make_dequantizer<T>(input.quantization));
    };
    return with_type<set, std::int8_t, std::uint8_t, std::int16_t, Float16>(input.type, plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
