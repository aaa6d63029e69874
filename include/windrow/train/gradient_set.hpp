/// \file
/// Turns gradients into the set that `Training` takes.
#pragma once

#include <windrow/train/backward.hpp>
#include <windrow/train/graph/records.hpp>
#include <windrow/train/losses.hpp>
#include <windrow/train/optimizers.hpp>

namespace windrow::detail::train {

/// In messages, the way back through a node has the node's own name.
template <typename Forward>
inline constexpr Signature backward_signature = own_signature(Forward::signature.name);

inline namespace WINDROW_ISA {

template <typename Definition>
[[gnu::cold]] constexpr Status plan_backward(Planner& planner) noexcept {
  Backward node{planner};
  WINDROW_TRY(expect_type(Subject::Output, node.output().type, DataType::Float32));
  WINDROW_TRY(Definition::prepare(node));
  return node.finish();
}

/// The operator set's own operator checks and plans the node. If the gradient's definition has a
/// better way, those steps are left unread, and dropped.
template <typename Definition>
[[gnu::cold]] constexpr Status plan_trained(Planner& planner) noexcept {
  const OperatorSet& operators = planner.writer().operators();
  const auto code = static_cast<std::int32_t>(Definition::Forward::signature.builtin);
  const auto own = static_cast<std::size_t>(operators.find({.code = code}));
  WINDROW_TRY(operators.records[own].prepare(planner));
  if constexpr (is_application_core && requires { Definition::improve_forward(planner); })
    return Definition::improve_forward(planner);
  return {};
}

template <typename Definition>
consteval Gradient gradient_record() noexcept {
  using Forward = typename Definition::Forward;
  static_assert(Forward::signature.outputs == 1 && Forward::signature.max_outputs == 1,
                "only an operator with one result can have a gradient");
  return {&Forward::signature,
          {&backward_signature<Forward>, nullptr, plan_backward<Definition>},
          {&Forward::signature, nullptr, plan_trained<Definition>}};
}

template <typename... Definitions>
inline constexpr Gradient gradient_records[]{gradient_record<Definitions>()...};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train

namespace windrow {
inline namespace WINDROW_ISA {

/// Just these gradients, with the losses and the optimisers:
/// `gradients<gradient::FullyConnected>`.
template <typename... Definitions>
inline constexpr GradientSet gradients{
    detail::train::gradient_records<Definitions...>,
    {&detail::train::loss_signature, nullptr, detail::train::plan_loss},
    {&detail::train::update_signature, nullptr, detail::train::plan_update},
    detail::is_application_core ? 64 : 1};

}  // namespace WINDROW_ISA
}  // namespace windrow
