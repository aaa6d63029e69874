/// \file
/// WHILE. Each value that the body changes has a buffer of its own. One that it hands on stays
/// where it is, so weights are still constants within the loop.
#pragma once

#include <windrow/ops/control/in_loop.hpp>

namespace windrow::ops {

/// WHILE. Its values keep their shapes. A run that passes the work cap is stopped.
struct While {
  static constexpr Signature signature = detail::signature_of_call("WHILE", Builtin::While);

  static constexpr Status prepare(Planner& /*planner*/) noexcept {
    return detail::refuse_bare_call();
  }

  /// \cond
  static constexpr void read_call(detail::tflite::Inliner& inliner,
                                  const detail::tflite::CallSite& call) noexcept {
    using namespace detail;
    using namespace detail::tflite;
    Subgraph condition = inliner.open(call, tag::while_loop, while_loop::condition);
    Subgraph body = inliner.open(call, tag::while_loop, while_loop::body);
    condition.adapt = body.adapt = adapt_to_loop;
    const TensorList values = body.inputs();
    const TensorList next = body.outputs();
    for (const TensorList& list : {condition.inputs(), values})
      inliner.expect_count(call, Subject::Input, call.operands().size(), list.size());
    for (const TensorList& list : {next, call.results()})
      inliner.expect_count(call, Subject::Output, list.size(), values.size());
    inliner.expect_count(call, Subject::Condition, condition.outputs().size(), 1);

    inliner.mark(marker<signature, begin>, call, {call.operands()}, condition.inputs(),
                 [&](const auto& add) {
                   for (Index slot = 0; slot < values.size(); ++slot)
                     add(values[slot] != next[slot]);
                 });
    inliner.read_nodes(condition);
    inliner.mark(marker<start_of_body, test>, call, {condition.outputs(), condition.inputs()},
                 values);
    inliner.read_nodes(body);
    inliner.mark(marker<signature, end>, call, {next, values}, call.results());
  }
  /// \endcond

 private:
  /// From the operands to the condition's inputs. The descriptor says which the body changes.
  static constexpr Status begin(Planner& planner) noexcept {
    using namespace detail;
    const Byte* const changes = planner.context().descriptor;
    for (Index slot = 0; slot < planner.input_count(); ++slot) {
      const Value& first = planner.input(slot);
      WINDROW_TRY(
          planner.set_output(changes[slot] != 0 ? planner.allocate(first.info()) : first, slot));
    }
    for (Index slot = 0; slot < planner.input_count(); ++slot)
      if (changes[slot] != 0) planner.copy(planner.input(slot), planner.outputs()[slot]);
    add_marker_step(planner, Role::Loop, stay);
    return {};
  }

  /// From the condition's output and its inputs, to the body's inputs.
  static constexpr Status test(Planner& planner) noexcept {
    using namespace detail;
    WINDROW_TRY(expect_condition(planner.input(0)));
    add_marker_step(planner, Role::Test, leap_if<false>, planner.input(0));
    return pass_on(planner, 1);
  }

  /// From the body's outputs and its inputs, to the results.
  static constexpr Status end(Planner& planner) noexcept {
    using namespace detail;
    const auto count = static_cast<std::size_t>(planner.output_count());
    const std::span<Value> next = planner.context().inputs.first(count);
    const std::span<Value> values = planner.context().inputs.last(count);
    const std::int32_t* const tensors = planner.context().tensors;
    WINDROW_TRY(pass_on(planner, planner.output_count()));

    // `begin` made the loop's buffers one after another.
    Range own{highest<Index>, 0};
    for (std::size_t i = 0; i < count; ++i) {
      WINDROW_TRY(expect_alike(next[i], values[i], static_cast<Index>(i)));
      const Index buffer = values[i].place.buffer;
      if (tensors[i] != tensors[count + i]) own = {min_of(own.begin, buffer), buffer + 1};
    }
    // All are replaced at once, so a view of one of them is copied aside first.
    for (std::size_t i = 0; i < count; ++i) {
      const Index buffer = next[i].place.buffer;
      if (tensors[i] == tensors[count + i] ||
          (buffer == values[i].place.buffer && fills_buffer(next[i])))
        next[i] = absent;
      else if (buffer >= own.begin && buffer < own.end)
        next[i] = planner.writer().clone(next[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (next[i].present()) planner.copy(next[i], as_rewritten(values[i]));
      if (values[i].is_constant()) values[i] = absent;
    }
    // The body reaches nothing outside but through these, so reading them keeps all of it alive.
    add_marker_step(planner, Role::Repeat, repeat, std::span<const Value>{values});
    return {};
  }

  /// Marked as state is, so that a step which writes it is neither fused nor done in place.
  static constexpr Value as_rewritten(Value value) noexcept {
    value.place.state = true;
    return value;
  }
};

}  // namespace windrow::ops
