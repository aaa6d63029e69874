/// \file
/// The gradients of ADD, SUB, MUL and MEAN.
#pragma once

#include <windrow/ops/arithmetic/mul.hpp>
#include <windrow/ops/arithmetic/sub.hpp>
#include <windrow/ops/reduce/mean.hpp>
#include <windrow/train/gradients/activations.hpp>

namespace windrow::detail::train {
inline namespace WINDROW_ISA {

constexpr Status pass_to_terms(Backward& node, float second_sign) noexcept {
  const Value gradient =
      before_activation(node, node.planner().descriptor<AddDescriptor>().activation);
  WINDROW_TRY(node.pass_to(0, gradient));
  return node.pass_to(1, scaled(node.planner(), gradient, second_sign));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train

namespace windrow::gradient {
inline namespace WINDROW_ISA {

/// ADD.
struct Add {
  using Forward = ops::Add;

  static constexpr Status prepare(Backward& node) noexcept {
    return detail::train::pass_to_terms(node, 1);
  }
};

/// SUB.
struct Sub {
  using Forward = ops::Sub;

  static constexpr Status prepare(Backward& node) noexcept {
    return detail::train::pass_to_terms(node, -1);
  }
};

/// MUL.
struct Mul {
  using Forward = ops::Mul;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail::train;
    Planner& planner = node.planner();
    const Value gradient =
        before_activation(node, planner.descriptor<Forward::Descriptor>().activation);
    WINDROW_TRY(node.pass_to(0, combined<Times>(planner, gradient, node.input(1))));
    return node.pass_to(1, combined<Times>(planner, gradient, node.input(0)));
  }
};

/// MEAN.
struct Mean {
  using Forward = ops::Mean;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail;
    Planner& planner = node.planner();
    const Value& input = node.input(0);
    auto options = planner.descriptor<MeanDescriptor>();
    options.averaged = MeanDescriptor::Axes::Kept;
    const Result<Reduction> reduction = reduction_of(planner, input.layout, options);
    WINDROW_TRY(reduction);
    const auto terms = static_cast<float>(max_of<Index>(reduction->reduced.size(), 1));
    const Value share =
        reshaped(planner, train::scaled(planner, node.gradient(), 1 / terms), reduction->output);
    WINDROW_TRY(planner.status());
    return node.pass_to(0, share.viewed(broadcast_layout(share.layout, input.shape())));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::gradient
