/// \file
/// EXP and LOG, in float or quantised.
#pragma once

#include <windrow/kernels/elementwise/exponentials.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// EXP, and Arm NN's Exp.
struct Exp {
  static constexpr Signature signature{
      .name = "EXP", .builtin = Builtin::Exp, .layers = {ArmnnLayer::Exp}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner, detail::ExpCurve{});
  }
};

/// LOG, and Arm NN's Log. The quantised logarithm of 0 or less is the type's lowest value.
struct Log {
  static constexpr Signature signature{
      .name = "LOG", .builtin = Builtin::Log, .layers = {ArmnnLayer::Log}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_curve<set>(planner, detail::LogCurve{});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
