/// \file
/// The gradients of AVERAGE_POOL_2D and MAX_POOL_2D.
#pragma once

#include <windrow/ops/pool/pool_2d.hpp>
#include <windrow/train/gradients/activations.hpp>
#include <windrow/train/kernels/windows.hpp>

namespace windrow::detail::train {
inline namespace WINDROW_ISA {

inline void average_pool_gradient_step(const Call& call) noexcept {
  const auto& pool = call.parameters<PoolPlan<float>>();
  spread_averages({pool.window, pool.channels}, pool.border, call.in<float>(0), call.out<float>());
}

inline void max_pool_gradient_step(const Call& call) noexcept {
  const auto& pool = call.parameters<PoolPlan<float>>();
  route_to_maxima({pool.window, pool.channels}, call.in<float>(0), call.in<float>(1),
                  call.in<float>(2), call.out<float>());
}

/// `run` gets the gradient, and then `input` and `output`, which may be absent.
[[gnu::cold]] constexpr Status pass_through_pool(Backward& node, Routine run, const Value& input,
                                                 const Value& output) noexcept {
  Planner& planner = node.planner();
  const auto options = planner.descriptor<PoolOptions>();
  if (options.channels_first != 0) return Status{Error::NoGradient, Subject::DataLayout};
  const auto pool = plan_pool<float>(node.input(0).shape(), options.pool, {});
  WINDROW_TRY(pool);
  const Value gradient = planner.dense(before_activation(node, options.pool.activation));
  const Value image = planner.dense(input);
  const Value result = planner.allocate(node.input(0).info());
  planner.add_step(run, *pool, {&gradient, &image, &output}, result,
                   work_of(pool->rows(), pool->cost_per_row()));
  return node.pass_to(0, result);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train

namespace windrow::gradient {
inline namespace WINDROW_ISA {

/// AVERAGE_POOL_2D.
struct AveragePool2d {
  using Forward = ops::AveragePool2d;

  static constexpr Status prepare(Backward& node) noexcept {
    return detail::train::pass_through_pool(node, detail::train::average_pool_gradient_step, {},
                                            {});
  }
};

/// MAX_POOL_2D. A window's gradient goes to its first maximum.
struct MaxPool2d {
  using Forward = ops::MaxPool2d;

  static constexpr Status prepare(Backward& node) noexcept {
    return detail::train::pass_through_pool(node, detail::train::max_pool_gradient_step,
                                            node.input(0), node.output());
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::gradient
