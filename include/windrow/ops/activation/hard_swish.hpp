/// \file
/// HARD_SWISH, in float or quantised.
#pragma once

#include <windrow/kernels/hard_swish.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// HARD_SWISH, and Arm NN's HardSwish.
struct HardSwish {
  static constexpr Signature signature{
      .name = "HARD_SWISH", .builtin = Builtin::HardSwish, .layers = {ArmnnLayer::HardSwish}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner, detail::HardSwishCurve{});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
