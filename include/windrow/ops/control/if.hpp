/// \file
/// IF: one of two subgraphs. Both copy their results into the same buffers.
#pragma once

#include <windrow/ops/control/markers.hpp>

namespace windrow::ops {

/// IF. Both branches must give the same shapes.
struct If {
  static constexpr Signature signature = detail::signature_of_call("IF", Builtin::If);

  static constexpr Status prepare(Planner& /*planner*/) noexcept {
    return detail::refuse_bare_call();
  }

  /// \cond
  static constexpr void read_call(detail::tflite::Inliner& inliner,
                                  const detail::tflite::CallSite& call) noexcept {
    using namespace detail;
    using namespace detail::tflite;
    const TensorList results = call.results();
    const auto open = [&](int slot) {
      Subgraph branch = inliner.open(call, tag::if_else, slot);
      inliner.expect_count(call, Subject::Input, call.operands().size(),
                           1 + branch.inputs().size());
      inliner.expect_count(call, Subject::Output, results.size(), branch.outputs().size());
      return branch;
    };
    Subgraph first = open(if_else::then_branch);
    inliner.mark(marker<signature, begin>, call, {call.operands()}, first.inputs());
    inliner.read_nodes(first);
    Subgraph second = open(if_else::else_branch);
    inliner.mark(marker<signature, otherwise>, call, {first.outputs(), call.operands(1)},
                 second.inputs(), [&](const auto& add) {
                   for (Index slot = 0; slot < results.size(); ++slot) add(results[slot]);
                 });
    inliner.read_nodes(second);
    inliner.mark(marker<signature, end>, call, {second.outputs()}, results);
  }
  /// \endcond

 private:
  /// From the condition and the operands, to the first branch's inputs.
  static constexpr Status begin(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_condition(planner.input(0)));
    add_marker_step(planner, Role::If, leap_if<false>, planner.input(0));
    return pass_on(planner, 1);
  }

  /// From the first branch's outputs and the operands, to the second's inputs. The descriptor lists
  /// the tensors of the results, which get their places here.
  static constexpr Status otherwise(Planner& planner) noexcept {
    using namespace detail;
    const Index count = planner.input_count() - planner.output_count();
    for (Index slot = 0; slot < count; ++slot) {
      const Value& value = planner.input(slot);
      const auto tensor = load<std::int32_t>(planner.context().descriptor + 4 * slot);
      const DataType type = planner.writer().graph().tensors[tensor].type;
      WINDROW_TRY(Status{expect_type(Subject::Output, value.type, type).in_slot(slot)});
      const Value result = planner.allocate(value.info());
      planner.copy(value, result);
      planner.writer().assign(tensor, result);
    }
    add_marker_step(planner, Role::Else, leap);
    return pass_on(planner, count);
  }

  /// From the second branch's outputs to the results.
  static constexpr Status end(Planner& planner) noexcept {
    using namespace detail;
    const Index count = planner.output_count();
    for (Index slot = 0; slot < count; ++slot) {
      const Value result = value_of(planner.writer().graph(), planner.writer().plan(),
                                    planner.context().tensors[count + slot]);
      WINDROW_TRY(expect_alike(planner.input(slot), result, slot));
      planner.copy(planner.input(slot), result);
      WINDROW_TRY(planner.set_output(result, slot));
    }
    add_marker_step(planner, Role::End, stay);
    return {};
  }
};

}  // namespace windrow::ops
