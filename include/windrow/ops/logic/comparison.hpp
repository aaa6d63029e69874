/// \file
/// The comparisons of two tensors that broadcast. Each gives `bool`s.
#pragma once

#include <windrow/kernels/elementwise/comparison.hpp>
#include <windrow/ops/logic/logical.hpp>
#include <windrow/ops/support/combination.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename Op>
constexpr Status plan_to_bools(Planner& planner, const Op& op) noexcept {
  PointwiseKernel kernel = kernel_of<Op, Engine::Lean>();
  kernel.output = DataType::Bool;
  return planner.map_node(Mapping<Op>{kernel, op});
}

template <typename T>
constexpr Status plan_byte_comparison(Planner& planner, Relation relation) noexcept {
  const auto meaning = [&](Index slot) {
    const Quantization given = planner.input(slot).quantization;
    return given.is_quantized() ? given : Quantization{1, 0};
  };
  const auto op = OnSteps<StepComparison, T, T, std::uint8_t>::make(
      Activation::None, {meaning(0), meaning(1), {1, 0}}, relation);
  return op ? plan_to_bools(planner, *op) : op.status();
}

template <TypeSet set>
WINDROW_RARE constexpr Status plan_comparison(Planner& planner, Relation relation) noexcept {
  const Value& a = planner.input(0);
  if (Status second = expect_type(Subject::Input, planner.input(1).type, a.type); !second)
    return second.in_slot(1);
  if (a.type == DataType::Bool && relation.less == relation.greater) {
    const auto same = static_cast<std::uint8_t>(relation.equal);
    return plan_logic<set>(planner, {same, static_cast<std::uint8_t>(relation.less), same});
  }
  if (planner.is_armnn() && a.quantization.is_quantized()) {  // It compares real values.
    const Value first = planner.convert(a, {DataType::Float32});
    const Value second = planner.convert(planner.input(1), {DataType::Float32});
    const auto compare = [](Planner& inner) {
      return plan_comparison<set>(inner, inner.descriptor<Relation>());
    };
    return planner.set_output(
        planner.apply(compare, {&first, &second}, {DataType::Bool}, relation));
  }
  const auto plan = [&]<typename T>(T) {
    if constexpr (sizeof(T) == 1)
      return plan_byte_comparison<T>(planner, relation);
    else
      return plan_to_bools(planner, Comparing<T>{relation});
  };
  return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t, std::int32_t, std::int64_t>(
      a.type, plan);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// EQUAL, and Arm NN's Equal.
struct Equal {
  static constexpr Signature signature{
      .name = "EQUAL", .builtin = Builtin::Equal, .layers = {ArmnnLayer::Equal}, .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_comparison<set>(planner, {.equal = 1});
  }
};

/// NOT_EQUAL, and Arm NN's NotEqual.
struct NotEqual {
  static constexpr Signature signature{.name = "NOT_EQUAL",
                                       .builtin = Builtin::NotEqual,
                                       .layers = {ArmnnLayer::NotEqual},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_comparison<set>(planner, {.less = 1, .greater = 1, .unordered = 1});
  }
};

/// LESS, and Arm NN's Less.
struct Less {
  static constexpr Signature signature{
      .name = "LESS", .builtin = Builtin::Less, .layers = {ArmnnLayer::Less}, .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_comparison<set>(planner, {.less = 1});
  }
};

/// LESS_EQUAL, and Arm NN's LessOrEqual.
struct LessEqual {
  static constexpr Signature signature{.name = "LESS_EQUAL",
                                       .builtin = Builtin::LessEqual,
                                       .layers = {ArmnnLayer::LessOrEqual},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_comparison<set>(planner, {.less = 1, .equal = 1});
  }
};

/// GREATER, and Arm NN's Greater.
struct Greater {
  static constexpr Signature signature{.name = "GREATER",
                                       .builtin = Builtin::Greater,
                                       .layers = {ArmnnLayer::Greater},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_comparison<set>(planner, {.greater = 1});
  }
};

/// GREATER_EQUAL, and Arm NN's GreaterOrEqual.
struct GreaterEqual {
  static constexpr Signature signature{.name = "GREATER_EQUAL",
                                       .builtin = Builtin::GreaterEqual,
                                       .layers = {ArmnnLayer::GreaterOrEqual},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_comparison<set>(planner, {.equal = 1, .greater = 1});
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
