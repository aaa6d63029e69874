/// \file
/// Plans arithmetic that has only a float form. Arm NN gives a quantised layer the meaning of the
/// same layer on real values, so for that it converts around the floats.
#pragma once

#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {

/// The type of the first input, or float32 for an Arm NN layer that is quantised.
constexpr DataType computed_type(const Planner& planner) noexcept {
  const Value& input = planner.input(0);
  return input.quantization.is_quantized() && planner.is_armnn() ? DataType::Float32 : input.type;
}

/// A node's one or two inputs, as floats.
struct RealInputs {
  Value values[2];

  WINDROW_RARE constexpr explicit RealInputs(Planner& planner) noexcept {
    for (Index slot = 0; slot < 2; ++slot)  // An absent value counts as float.
      values[slot] = planner.convert(planner.input(slot), {DataType::Float32});
  }
};

WINDROW_RARE constexpr Status set_real_output(Planner& planner, const Value& real) noexcept {
  return planner.set_output(planner.convert(real, planner.declared_output()));
}

/// `map_node`, between conversions if the node is quantised.
template <typename Op>
constexpr Status map_reals(Planner& planner, const Mapping<Op>& mapping) noexcept {
  if (planner.input(0).type == DataType::Float32) return planner.map_node(mapping);
  const RealInputs inputs{planner};
  return set_real_output(planner,
                         planner.map(mapping, std::span{inputs.values, mapping.kernel.arity}));
}

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <TypeSet set, typename Op>
constexpr Status plan_on_reals(Planner& planner, const Op& op) noexcept {
  if constexpr (set.has(DataType::Float32))
    if (computed_type(planner) == DataType::Float32) return map_reals(planner, lean(op));
  return Status{Error::UnsupportedType}.given(planner.input(0).type);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
