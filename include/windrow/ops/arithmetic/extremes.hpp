/// \file
/// MAXIMUM and MINIMUM of two tensors that broadcast.
#pragma once

#include <windrow/kernels/extremes.hpp>
#include <windrow/ops/support/elementwise.hpp>
#include <windrow/ops/support/rescaling.hpp>

namespace windrow {

namespace detail {
inline namespace WINDROW_ISA {

template <TypeSet set, Extreme which>
WINDROW_RARE constexpr Status plan_choice(Planner& planner) noexcept {
  if (rescales(planner)) return plan_in_floats(planner, plan_choice<set, which>);
  const Value& first = planner.input(0);
  const auto differs = [&](Quantization other) {
    return size_of(first.type) <= 2 && !are_nearly_equal(first.quantization, other);
  };
  if (differs(planner.input(1).quantization))
    return Status{Error::QuantizationMismatch}.about(Subject::Input, 1);
  if (differs(planner.declared_output().quantization))
    return Status{Error::QuantizationMismatch, Subject::Output};
  const auto plan = [&]<typename T>(T) {
    return plan_elementwise<engine_for<T>>(planner, Choice<T, which>{});
  };
  return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t, std::int32_t, std::int64_t>(
      first.type, plan);
}

}  // namespace WINDROW_ISA
}  // namespace detail

namespace ops {
inline namespace WINDROW_ISA {

/// MAXIMUM, and Arm NN's Maximum.
struct Maximum {
  static constexpr Signature signature{.name = "MAXIMUM",
                                       .builtin = Builtin::Maximum,
                                       .layers = {ArmnnLayer::Maximum},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_choice<set, detail::Extreme::Largest>(planner);
  }
};

/// MINIMUM, and Arm NN's Minimum.
struct Minimum {
  static constexpr Signature signature{.name = "MINIMUM",
                                       .builtin = Builtin::Minimum,
                                       .layers = {ArmnnLayer::Minimum},
                                       .min_inputs = 2};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_choice<set, detail::Extreme::Smallest>(planner);
  }
};

}  // namespace WINDROW_ISA
}  // namespace ops
}  // namespace windrow
