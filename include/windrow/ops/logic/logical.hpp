/// \file
/// LOGICAL_AND, LOGICAL_OR and LOGICAL_NOT.
#pragma once

#include <windrow/kernels/elementwise/logic.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// A node of one input meets it twice.
template <TypeSet set>
constexpr Status plan_logic(Planner& planner, TruthTable table) noexcept {
  const Value& a = planner.input(0);
  return with_type<set, bool>(a.type, [&](auto) {
    const PointwiseKernel kernel = retyped(kernel_of<TruthTable, Engine::Lean>(), DataType::Bool,
                                           DataType::Bool, DataType::Bool);
    const Value& b = planner.input(planner.input_count() - 1);
    return planner.set_output(planner.map(Mapping<TruthTable>{kernel, table}, {&a, &b}));
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// LOGICAL_AND, and Arm NN's LogicalAnd.
struct LogicalAnd {
  static constexpr Signature signature{.name = "LOGICAL_AND",
                                       .builtin = Builtin::LogicalAnd,
                                       .layers = {ArmnnLayer::LogicalAnd},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_logic<set>(planner, {.both = 1});
  }
};

/// LOGICAL_OR, and Arm NN's LogicalOr.
struct LogicalOr {
  static constexpr Signature signature{.name = "LOGICAL_OR",
                                       .builtin = Builtin::LogicalOr,
                                       .layers = {ArmnnLayer::LogicalOr},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_logic<set>(planner, {.one = 1, .both = 1});
  }
};

/// LOGICAL_NOT, and Arm NN's LogicalNot.
struct LogicalNot {
  static constexpr Signature signature{
      .name = "LOGICAL_NOT", .builtin = Builtin::LogicalNot, .layers = {ArmnnLayer::LogicalNot}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_logic<set>(planner, {.neither = 1});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
