/// \file
/// Plans an element-wise operator from its arithmetic alone: broadcasting, strides, constant
/// folding, fusion and working in place all follow.
#pragma once

#include <windrow/kernels/elementwise/engine.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow {

/// The options of an operator that has none but its fused activation.
struct ActivationDescriptor {
  Activation activation = Activation::None;
};

namespace detail {

/// Applies `kernel` to the node's first input or first two, and makes the result its output.
constexpr Status plan_pointwise(Planner& planner, const Pointwise& kernel,
                                std::size_t arity) noexcept {
  const Value* const both[]{&planner.input(0), &planner.input(static_cast<Index>(arity) - 1)};
  const Operands inputs{both, arity};
  TensorInfo info = planner.declared_output();
  {
    const Result<Shape> shape = broadcast_shapes(both[0]->shape(), both[1]->shape());
    if (!shape) return Status{shape.status()}.about(Subject::Input, 1);
    info.shape = *shape;
  }
  PlanWriter& writer = PlannerAccess::writer(planner);
  const Value result = writer.add_result(info, inputs, false);
  writer.map(kernel, inputs, result);
  writer.allow_redo(result, arity);
  return planner.set_output(result);
}

/// Checks that the node's first `arity` inputs have type `in`, and its output type `out`.
constexpr Status expect_types(const Planner& planner, std::size_t arity, DataType in,
                              DataType out) noexcept {
  for (Index slot = 0; slot < static_cast<Index>(arity); ++slot)
    if (planner.input(slot).type != in)
      return expect_type(Subject::Input, planner.input(slot).type, in).in_slot(slot);
  return expect_type(Subject::Output, planner.declared_output().type, out);
}

inline namespace WINDROW_ISA {

/// The routines of a step whose arithmetic is an `Op` of the element-wise engine.
template <typename Op>
struct ElementwiseStep {
  using In = typename Op::In;
  using Out = typename Op::Out;
  static constexpr std::size_t arity = 1;

  static void run(const Call& call) noexcept {
    elementwise(call.parameters<Loops<2>>(),
                *reinterpret_cast<const Op*>(call.parameter_bytes + arithmetic_offset<2>),
                call.in<In>(0), call.out<Out>(), call.range());
  }

  static constexpr void fold(const Call& call) noexcept {
    const auto op = load<Op>(call.parameter_bytes + arithmetic_offset<2>);
    constexpr Index in = sizeof(In), out = sizeof(Out);
    for_each_folded<2>(call, [&](const Index* at) {
      store<Out>(call.output + at[1] * out, op(load<In>(call.inputs[0] + at[0] * in)));
    });
  }
};

template <typename Op>
requires requires { typename Op::Rhs; }
struct ElementwiseStep<Op> {
  using In = typename Op::Lhs;
  using Out = typename Op::Out;
  static_assert(std::is_same_v<In, typename Op::Rhs>);
  static constexpr std::size_t arity = 2;

  static void run(const Call& call) noexcept {
    elementwise(call.parameters<Loops<3>>(),
                *reinterpret_cast<const Op*>(call.parameter_bytes + arithmetic_offset<3>),
                call.in<In>(0), call.in<In>(1), call.out<Out>(), call.range());
  }

  static constexpr void fold(const Call& call) noexcept {
    const auto op = load<Op>(call.parameter_bytes + arithmetic_offset<3>);
    constexpr Index in = sizeof(In), out = sizeof(Out);
    for_each_folded<3>(call, [&](const Index* at) {
      store<Out>(call.output + at[2] * out,
                 op(load<In>(call.inputs[0] + at[0] * in), load<In>(call.inputs[1] + at[1] * in)));
    });
  }
};

/// Plans the node as `op` of its inputs, whose types and the output's must be those of `op`.
template <typename Op>
constexpr Status plan_elementwise(Planner& planner, const Op& op) noexcept {
  using Step = ElementwiseStep<Op>;
  static_assert(alignof(Op) <= 8);
  WINDROW_TRY(expect_types(planner, Step::arity, data_type_of<typename Step::In>,
                           data_type_of<typename Step::Out>));
  // A fold must work at any alignment. With bytes `run` does, so at run time it serves as both.
  constexpr bool bytewise = sizeof(typename Step::In) == 1 && sizeof(typename Step::Out) == 1;
  Routine fold = Step::fold;
  if (bytewise && !std::is_constant_evaluated()) fold = Step::run;
  return with_bytes_of(op, [&](const auto& bytes) {
    return plan_pointwise(planner, {Step::run, fold, bytes}, Step::arity);
  });
}

/// The same, for arithmetic whose making may have been refused. A wrong type is the better reason.
template <typename Op>
constexpr Status plan_elementwise(Planner& planner, const Result<Op>& op) noexcept {
  if (op.ok()) return plan_elementwise(planner, *op);
  using Step = ElementwiseStep<Op>;
  WINDROW_TRY(expect_types(planner, Step::arity, data_type_of<typename Step::In>,
                           data_type_of<typename Step::Out>));
  return op.status();
}

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow
