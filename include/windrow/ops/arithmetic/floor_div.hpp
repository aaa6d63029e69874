/// \file
/// FLOOR_DIV and FLOOR_MOD of two tensors that broadcast: the quotient that goes down, and what it
/// leaves.
#pragma once

#include <windrow/kernels/elementwise/division.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// FLOOR_DIV, and Arm NN's FloorDiv.
struct FloorDiv {
  static constexpr Signature signature{.name = "FLOOR_DIV",
                                       .builtin = Builtin::FloorDiv,
                                       .layers = {ArmnnLayer::FloorDiv},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_stateless<set, detail::FloorQuotient, float, std::int32_t, std::int64_t>(
        planner);
  }
};

/// FLOOR_MOD.
struct FloorMod {
  static constexpr Signature signature{
      .name = "FLOOR_MOD", .builtin = Builtin::FloorMod, .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_stateless<set, detail::FloorRemainder, float, std::int32_t, std::int64_t>(
        planner);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
