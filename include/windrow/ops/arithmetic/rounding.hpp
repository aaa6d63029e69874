/// \file
/// FLOOR, CEIL and ROUND of a float tensor.
#pragma once

#include <windrow/kernels/elementwise/rounding.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// FLOOR, and Arm NN's Floor.
struct Floor {
  static constexpr Signature signature{
      .name = "FLOOR", .builtin = Builtin::Floor, .layers = {ArmnnLayer::Floor}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_on_reals<set>(planner,
                                      detail::FloatCurve<detail::RoundingCurve>{{.if_above = -1}});
  }
};

/// CEIL, and Arm NN's Ceil.
struct Ceil {
  static constexpr Signature signature{
      .name = "CEIL", .builtin = Builtin::Ceil, .layers = {ArmnnLayer::Ceil}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_on_reals<set>(planner,
                                      detail::FloatCurve<detail::RoundingCurve>{{.if_below = 1}});
  }
};

/// ROUND. Halves go to even.
struct Round {
  static constexpr Signature signature{.name = "ROUND", .builtin = Builtin::Round};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_on_reals<set>(planner, detail::FloatCurve<detail::RoundingCurve>{});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
