/// \file
/// What a file that defines a gradient needs. A gradient is a struct with:
///
///  - `Forward`: the operator that it belongs to, which has one result;
///  - `static constexpr Status prepare(Backward&)`, which gives each input its gradient.
#pragma once

#include <windrow/train/gradients/sums.hpp>
#include <windrow/train/graph/setup.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// Plans the way back through one node. Its operator has already accepted the operands.
class Backward {
 public:
  /// \cond
  [[gnu::cold]] constexpr explicit Backward(Planner& planner) noexcept
      : planner_{planner},
        output_{value_of(tensor(planner.input_count()))},
        gradient_{value_of(gradient_tensor(planner.input_count()))} {}

  /// Where the gradient of a trained filter or bias is added up. Absent for any other input.
  [[nodiscard, gnu::cold]] constexpr Value parameter_gradient(Index slot) noexcept {
    if (slot >= planner_.input_count() || !detail::train::is_parameter(graph(), tensor(slot)))
      return {};
    ++given_;
    return value_of(gradient_tensor(slot));
  }

  /// Refuses a node that left out a gradient.
  [[gnu::cold]] constexpr Status finish() const noexcept {
    Index wanted = 0;
    for (Index slot = 0; slot < planner_.input_count(); ++slot) wanted += wants(slot) ? 1 : 0;
    return given_ >= wanted ? Status{} : Status{Error::NoGradient, Subject::Input};
  }
  /// \endcond

  /// It has the node's inputs and its descriptor, and makes steps as for an operator.
  [[nodiscard]] constexpr Planner& planner() const noexcept { return planner_; }
  [[nodiscard]] constexpr const Value& input(Index slot) const noexcept {
    return planner_.input(slot);
  }
  /// What the node computed.
  [[nodiscard]] constexpr const Value& output() const noexcept { return output_; }
  /// Of the loss, with respect to the output. It has the output's shape, at any strides.
  [[nodiscard]] constexpr const Value& gradient() const noexcept { return gradient_; }

  /// Whether the input depends on a parameter. At least one does.
  [[nodiscard]] constexpr bool wants(Index slot) const noexcept {
    return slot < planner_.input_count() && gradient_tensor(slot) != detail::none;
  }

  /// Gives an input its gradient through this node. `value` has the input's shape, or one that the
  /// input was broadcast to. If the input wants none, the steps behind `value` are dropped.
  [[gnu::cold]] constexpr Status pass_to(Index slot, const Value& value) noexcept {
    using namespace detail::train;
    if (!wants(slot) || !planner_.status()) return planner_.status();
    WINDROW_TRY(detail::expect_type(Subject::Input, value.type, DataType::Float32));
    const Value own = summed_to(planner_, value, input(slot).shape());
    const Value others = value_of(gradient_tensor(slot));
    planner_.writer().assign(gradient_tensor(slot),
                             others.present() ? combined<Plus>(planner_, others, own) : own);
    ++given_;
    return planner_.status();
  }

 private:
  [[nodiscard]] constexpr const detail::Graph& graph() const noexcept {
    return planner_.writer().graph();
  }
  /// The node shares its edges with the forward one, so the output follows the inputs.
  [[nodiscard]] constexpr std::int32_t tensor(Index slot) const noexcept {
    return planner_.context().tensors[slot];
  }
  [[nodiscard]] constexpr std::int32_t gradient_tensor(Index slot) const noexcept {
    return detail::train::gradient_tensor(graph(), tensor(slot));
  }
  [[nodiscard]] constexpr Value value_of(std::int32_t index) const noexcept {
    return detail::value_of(graph(), planner_.writer().plan(), index);
  }

  Planner& planner_;
  Value output_;
  Value gradient_;
  Index given_ = 0;
};

}  // namespace WINDROW_ISA
}  // namespace windrow
