/// \file
/// SIN and COS of a float tensor.
#pragma once

#include <windrow/kernels/elementwise/sine.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// SIN, and Arm NN's Sin.
struct Sin {
  static constexpr Signature signature{
      .name = "SIN", .builtin = Builtin::Sin, .layers = {ArmnnLayer::Sin}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_on_reals<set>(planner, detail::FloatCurve<detail::SineCurve>{{.lead = 0}});
  }
};

/// COS.
struct Cos {
  static constexpr Signature signature{.name = "COS", .builtin = Builtin::Cos};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_on_reals<set>(planner, detail::FloatCurve<detail::SineCurve>{{.lead = 1}});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
