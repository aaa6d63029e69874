/// \file
/// CALL_ONCE: a subgraph that gives variables their first values.
#pragma once

#include <windrow/ops/control/markers.hpp>

namespace windrow::ops {

/// CALL_ONCE. Whether its subgraph has run is itself a variable, so a reset runs it again.
struct CallOnce {
  static constexpr Signature signature{
      .name = "CALL_ONCE", .builtin = Builtin::CallOnce, .min_inputs = 0, .outputs = 0};

  static constexpr Status prepare(Planner& /*planner*/) noexcept {
    return detail::refuse_bare_call();
  }

  /// \cond
  static constexpr void read_call(detail::tflite::Inliner& inliner,
                                  const detail::tflite::CallSite& call) noexcept {
    using namespace detail;
    tflite::Subgraph start = inliner.open(call, tflite::tag::call_once, tflite::call_once::start);
    inliner.expect_count(call, Subject::Input, start.inputs().size(), 0);
    const auto name = [&](const auto& add) {
      add(VariableKey{}
              .with_number(inliner.file_number())
              .with_number(~std::uint64_t{start.number}));
    };
    inliner.mark(marker<signature, begin>, call, {call.operands()}, call.results(), name);
    inliner.read_nodes(start);
    inliner.mark(marker<signature, end>, call, {}, {}, name);
  }
  /// \endcond

 private:
  static constexpr Value has_run(Planner& planner) noexcept {
    return detail::Variables{planner}.find(planner.descriptor<detail::VariableKey>(),
                                           {DataType::Bool});
  }

  static constexpr Status begin(Planner& planner) noexcept {
    using namespace detail;
    const Value flag = has_run(planner);
    WINDROW_TRY(expect_condition(flag));
    add_marker_step(planner, Role::Once, leap_if<true>, flag);
    return {};
  }

  static void raise_flag(const Call& call) noexcept { *call.output = 1; }

  static constexpr Status end(Planner& planner) noexcept {
    using namespace detail;
    planner.add_step(raise_flag, NoDescriptor{}, {}, has_run(planner));
    add_marker_step(planner, Role::End, stay);
    return {};
  }
};

}  // namespace windrow::ops
