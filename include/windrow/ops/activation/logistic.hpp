/// \file
/// LOGISTIC, in float or quantised. The result may have any quantisation.
#pragma once

#include <windrow/kernels/logistic.hpp>
#include <windrow/ops/support/curve.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// LOGISTIC, and Arm NN's Sigmoid.
struct Logistic {
  static constexpr Signature signature{
      .name = "LOGISTIC", .builtin = Builtin::Logistic, .layers = {ArmnnLayer::Sigmoid}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    if constexpr (set.has(DataType::Int16))
      if (detail::is_int16_sigmoid(planner)) return detail::plan_int16_sigmoid(planner, false);
    return detail::plan_curve<set>(planner, detail::LogisticCurve{});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
