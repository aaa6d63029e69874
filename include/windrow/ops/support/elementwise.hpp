/// \file
/// Plans an element-wise operator from its arithmetic alone: broadcasting, strides, constant
/// folding, fusion and working in place all follow.
#pragma once

#include <windrow/ops/definition.hpp>
#include <windrow/ops/support/pointwise.hpp>

namespace windrow {

/// The options of an operator that has none but its fused activation.
struct ActivationDescriptor {
  Activation activation = Activation::None;
};

namespace detail {

/// Gives `refusal`, unless an operand has the wrong type, which is the better reason.
WINDROW_RARE constexpr Status refuse_mapping(const Planner& planner, const PointwiseKernel& kernel,
                                             const Status& refusal) noexcept {
  for (Index slot = 0; slot < kernel.arity; ++slot)
    if (planner.input(slot).type != kernel.inputs[slot])
      return expect_type(Subject::Input, planner.input(slot).type, kernel.inputs[slot])
          .in_slot(slot);
  WINDROW_TRY(expect_type(Subject::Output, planner.declared_output().type, kernel.output));
  return refusal;
}

/// Float and int8 carry most of a model's work.
template <typename T>
inline constexpr Engine engine_for = OneOf<T, float, std::int8_t> ? Engine::Shared : Engine::Lean;

inline namespace WINDROW_ISA {

/// Plans the node as `op` of its inputs, whose types and the output's must be those of `op`.
template <Engine engine = Engine::Shared, typename Op>
constexpr Status plan_elementwise(Planner& planner, const Op& op) noexcept {
  return planner.map_node(Mapping<Op>{kernel_of<Op, engine>(), op});
}

/// The same, for arithmetic whose making may have been refused.
template <Engine engine = Engine::Shared, typename Op>
constexpr Status plan_elementwise(Planner& planner, const Result<Op>& op) noexcept {
  if (!op) return refuse_mapping(planner, kernel_of<Op, engine>(), op.status());
  return plan_elementwise<engine>(planner, *op);
}

/// Plans the node as the empty `Op<T>`, for whichever of the types its first input has.
template <TypeSet set, template <typename> typename Op, typename... T>
constexpr Status plan_stateless(Planner& planner) noexcept {
  PointwiseKernel kernel{};
  const auto offer = [&]<typename Element>(Element) {
    if constexpr (set.has(data_type_of<Element>))
      if (planner.input(0).type == data_type_of<Element>)
        kernel = kernel_of<Op<Element>, Engine::Lean>();
  };
  (offer(T{}), ...);
  if (kernel.arity == 0) return Status{Error::UnsupportedType}.given(planner.input(0).type);
  return planner.map_node(Mapping<NoDescriptor>{kernel, {}});
}

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow
