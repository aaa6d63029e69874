/// \file
/// SQRT of a float tensor.
#pragma once

#include <windrow/kernels/sqrt.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// SQRT, and Arm NN's Activation of that name.
struct Sqrt {
  static constexpr Signature signature{
      .name = "SQRT", .builtin = Builtin::Sqrt, .layers = {ArmnnLayer::Sqrt}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    return with_type<set, float>(planner.input(0).type,
                                 [&](auto) { return plan_elementwise(planner, SquareRoot{}); });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
