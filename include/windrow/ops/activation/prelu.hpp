/// \file
/// PRELU, in float or quantised. Its factors broadcast, and are int8 for int16 data.
#pragma once

#include <windrow/kernels/elementwise/prelu.hpp>
#include <windrow/ops/support/combination.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// PRELU, and Arm NN's Prelu.
struct Prelu {
  static constexpr Signature signature{
      .name = "PRELU", .builtin = Builtin::Prelu, .layers = {ArmnnLayer::Prelu}, .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const auto plan = [&]<typename T>(T) {
      if constexpr (std::is_floating_point_v<T>) {
        return map_reals(planner, lean(Leak{}));
      } else {
        using Op = OnSteps<std::conditional_t<sizeof(T) == 1, ByteLeak, WideLeak>, T,
                           IntegerLike<1, T>, T>;
        return plan_elementwise(planner, Op::make(Activation::None, binary_quantization(planner)));
      }
    };
    return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t>(computed_type(planner),
                                                                          plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
