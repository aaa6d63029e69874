/// \file
/// POW of two tensors that broadcast.
#pragma once

#include <windrow/kernels/elementwise/power.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// POW, and Arm NN's Power.
struct Pow {
  static constexpr Signature signature{
      .name = "POW", .builtin = Builtin::Pow, .layers = {ArmnnLayer::Power}, .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    if (planner.input(0).type == DataType::Int32)
      return plan_stateless<set, Raising, std::int32_t>(planner);
    return plan_on_reals<set>(planner, Raising<float>{});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
