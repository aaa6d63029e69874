/// \file
/// What the operators that call subgraphs share. Each is read as a few nodes that mark its regions,
/// with the subgraphs' own nodes between them.
#pragma once

#include <windrow/formats/tflite/subgraphs.hpp>
#include <windrow/graph/variables.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow::detail {

constexpr Signature signature_of_call(std::string_view name, Builtin builtin) noexcept {
  return {.name = name,
          .builtin = builtin,
          .min_inputs = 0,
          .max_inputs = max_operands,
          .outputs = 0,
          .max_outputs = max_operands};
}

/// The `prepare` of the call itself, which only a graph that has no subgraphs reaches.
constexpr Status refuse_bare_call() noexcept { return Status{Error::Missing, Subject::Subgraph}; }

template <Status (*prepare)(Planner&)>
[[gnu::cold]] constexpr Status prepare_marker(Planner& planner) noexcept {
  WINDROW_TRY(expect_listed_place(planner));
  for (Index slot = 0; slot < planner.input_count(); ++slot)
    if (!planner.input(slot).present()) return Status{Error::Missing}.about(Subject::Input, slot);
  return prepare(planner);
}

template <const Signature& signature, Status (*prepare)(Planner&)>
inline constexpr Operator marker{&signature, nullptr, prepare_marker<prepare>};

constexpr void add_marker_step(Planner& planner, Role role, Routine run,
                               const Values& inputs = {}) noexcept {
  PlanWriter& writer = planner.writer();
  planner.add_step(run, Leap{}, inputs, {}, {.can_fail = role == Role::Repeat});
  writer.progress().rewrite = rewrite_state_and_regions;
  if (const Table<Step>& steps = writer.plan().steps; steps.complete())
    steps[steps.size - 1].role = role;
}

constexpr Status expect_condition(const Value& condition) noexcept {
  WINDROW_TRY(expect_type(Subject::Condition, condition.type, DataType::Bool));
  if (condition.size() == 1) return {};
  return Status{Error::ElementCountMismatch, Subject::Condition}.expecting(1, condition.size());
}

/// Makes the inputs from `first` on the node's outputs, which are a subgraph's inputs.
constexpr Status pass_on(Planner& planner, Index first) noexcept {
  for (Index slot = 0; slot < planner.output_count(); ++slot)
    WINDROW_TRY(planner.set_output(planner.input(first + slot), slot));
  return {};
}

/// Whether `value` can take the place of `old`, as result number `slot`.
constexpr Status expect_alike(const Value& value, const Value& old, Index slot) noexcept {
  WINDROW_TRY(Status{expect_type(Subject::Output, value.type, old.type).in_slot(slot)});
  return expect_shape(Subject::Output, value.shape(), old.shape()).in_slot(slot);
}

}  // namespace windrow::detail
