/// \file
/// The gradients of activations. Each is found from the result, so the operand need not be kept.
#pragma once

#include <windrow/ops/activation/logistic.hpp>
#include <windrow/ops/activation/relu.hpp>
#include <windrow/ops/activation/softmax.hpp>
#include <windrow/ops/activation/tanh.hpp>
#include <windrow/train/backward.hpp>

namespace windrow::detail::train {
inline namespace WINDROW_ISA {

/// A clamp passes nothing at or beyond its bounds.
struct WithinBounds {
  Bounds<float> bounds;

  constexpr float operator()(float gradient, float result) const noexcept {
    return bounds.low < result && result < bounds.high ? gradient : 0;
  }

  static constexpr Index block = lanes<float>;
  static constexpr Index unroll = 4;

  WINDROW_INLINE void run_block(const float* gradient, const float* result,
                                float* out) const noexcept {
    const Floats y = load_vector(result);
    const Floats above = lane_select(splat(bounds.low) < y, load_vector(gradient), splat(0.0F));
    store_vector(out, lane_select(y < splat(bounds.high), above, splat(0.0F)));
  }
};

/// The gradient of what went into a node's fused activation.
[[gnu::cold]] constexpr Value before_activation(Backward& node, Activation activation) noexcept {
  if (activation == Activation::None) return node.gradient();
  return node.planner().map(lean(WithinBounds{bounds_of<float>(activation)}),
                            {&node.gradient(), &node.output()});
}

template <typename Op, Activation activation>
struct ClampGradient {
  using Forward = Op;

  static constexpr Status prepare(Backward& node) noexcept {
    return node.pass_to(0, before_activation(node, activation));
  }
};

struct TanhSlope {
  static constexpr auto of(auto gradient, auto y) noexcept { return gradient - gradient * y * y; }
};

struct LogisticSlope {
  static constexpr auto of(auto gradient, auto y) noexcept { return gradient * (y - y * y); }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train

namespace windrow::gradient {
inline namespace WINDROW_ISA {

/// RELU.
struct Relu : detail::train::ClampGradient<ops::Relu, Activation::Relu> {};
/// RELU6.
struct Relu6 : detail::train::ClampGradient<ops::Relu6, Activation::Relu6> {};
/// RELU_N1_TO_1.
struct ReluN1To1 : detail::train::ClampGradient<ops::ReluN1To1, Activation::ReluN1To1> {};

/// TANH.
struct Tanh {
  using Forward = ops::Tanh;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail::train;
    Planner& planner = node.planner();
    const auto [outer, inner] = planner.descriptor<TanhDescriptor>();
    const Value plain = scaled(planner, node.output(), outer == 0 ? 0 : 1 / outer);
    return node.pass_to(
        0, scaled(planner, combined<TanhSlope>(planner, node.gradient(), plain), outer * inner));
  }
};

/// LOGISTIC.
struct Logistic {
  using Forward = ops::Logistic;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail::train;
    return node.pass_to(0, combined<LogisticSlope>(node.planner(), node.gradient(), node.output()));
  }
};

/// SOFTMAX: `beta * y * (gradient - sum(gradient * y))`.
struct Softmax {
  using Forward = ops::Softmax;

  static constexpr Status prepare(Backward& node) noexcept {
    using namespace detail::train;
    Planner& planner = node.planner();
    const auto [beta, axis] = planner.descriptor<SoftmaxDescriptor>();
    const Value& y = node.output();
    Shape rows = y.shape();
    if (y.rank() > 0) rows[axis < 0 ? axis + y.rank() : axis] = 1;
    const Value mean = summed_to(planner, combined<Times>(planner, node.gradient(), y), rows);
    const Value excess = combined<Plus>(planner, node.gradient(), scaled(planner, mean, -1));
    return node.pass_to(0, scaled(planner, combined<Times>(planner, excess, y), beta));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::gradient
