/// \file
/// SQUARE, and SQUARED_DIFFERENCE of two tensors that broadcast.
#pragma once

#include <windrow/kernels/elementwise/squared_difference.hpp>
#include <windrow/kernels/multiply.hpp>
#include <windrow/ops/support/combination.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// SQUARE, and Arm NN's Square. It is MUL's routine, given one input twice.
struct Square {
  static constexpr Signature signature{
      .name = "SQUARE", .builtin = Builtin::Square, .layers = {ArmnnLayer::Square}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const bool converts = computed_type(planner) != planner.input(0).type;
    return with_type<set, float, std::int32_t>(computed_type(planner), [&]<typename T>(T) {
      const Value x =
          converts ? planner.convert(planner.input(0), {DataType::Float32}) : planner.input(0);
      const Value square =
          planner.map(lean(Combination<T, Times>::make(Activation::None)), {&x, &x});
      return converts ? set_real_output(planner, square) : planner.set_output(square);
    });
  }
};

/// SQUARED_DIFFERENCE, and Arm NN's SqDiff.
struct SquaredDifference {
  static constexpr Signature signature{.name = "SQUARED_DIFFERENCE",
                                       .builtin = Builtin::SquaredDifference,
                                       .layers = {ArmnnLayer::SqDiff},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const auto plan = [&]<typename T>(T) {
      if constexpr (std::is_floating_point_v<T>) {
        return map_reals(planner, lean(Combination<T, SquaredGap>::make(Activation::None)));
      } else if constexpr (sizeof(T) == 4) {
        return planner.map_node(lean(Combination<T, SquaredGap>::make(Activation::None)));
      } else {
        using Op = OnSteps<StepSquaredGap<sizeof(T) == 1 ? 7 : 0>, T>;
        return plan_elementwise(planner, Op::make(Activation::None, binary_quantization(planner)));
      }
    };
    return with_type<set, float, std::int8_t, std::int16_t, std::int32_t>(computed_type(planner),
                                                                          plan);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
