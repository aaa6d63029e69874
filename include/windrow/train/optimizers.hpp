/// \file
/// The UPDATE node: one loop over all the parameters, which also clears their gradients.
#pragma once

#include <windrow/simd/target.hpp>
#include <windrow/train/graph/phases.hpp>
#include <windrow/train/kernels/vectors.hpp>

namespace windrow::detail::train {
inline namespace WINDROW_ISA {

/// Rounds to a multiple of about 1e-31. The moments of a unit that has died would otherwise decay
/// into subnormal numbers, on which many application cores are a hundred times slower.
WINDROW_INLINE Floats without_subnormals(Floats moment) noexcept {
  if constexpr (!is_application_core) return moment;
  const Floats floor = splat(0x1p-80F);
  return lane_as_written(moment + floor) - floor;
}

template <Rule rule>
void update_step(const Call& call) noexcept {
  const auto& setup = call.parameters<Setup>();
  const Index pitch = setup.pitch();
  const Floats rate = splat(call.in<Request>(0)->rate);
  const Floats decay[]{splat(setup.decay[0]), splat(setup.decay[1])};
  const Floats uptake[]{splat(1 - setup.decay[0]), splat(1 - setup.decay[1])};
  const Floats epsilon = splat(setup.epsilon);
  float* const end = call.out<float>() + align_up(setup.parameters, lanes<float>);
  for (float* weights = call.out<float>(); weights != end; weights += lanes<float>) {
    const auto advance = [&](Index moment, Floats addend) {
      float* const at = weights + (1 + moment) * pitch;
      const Floats next = without_subnormals(multiply_add(decay[moment], load_vector(at), addend));
      store_vector(at, next);
      return next;
    };
    float* const gradients = weights + (1 + static_cast<Index>(rule)) * pitch;
    const Floats gradient = load_vector(gradients);
    store_vector(gradients, splat(0.0F));
    Floats descent = rate * gradient;
    if constexpr (rule == Rule::Momentum) descent = advance(0, descent);
    if constexpr (rule == Rule::Adam)
      descent = lane_divide(rate * advance(0, uptake[0] * gradient),
                            lane_sqrt(advance(1, uptake[1] * gradient * gradient)) + epsilon);
    store_vector(weights, load_vector(weights) - descent);
  }
}

[[gnu::cold]] constexpr Status plan_update(Planner& planner) noexcept {
  const auto setup = planner.descriptor<Setup>();
  const Value& numbers = planner.input(0);
  const Value& request = planner.input(1);
  end_phase(planner, numbers);
  if (setup.is_direct != 0) return {};
  begin_phase(planner, request, offsetof(Request, updates));
  planner.add_step(setup.rule == Rule::Adam       ? update_step<Rule::Adam>
                   : setup.rule == Rule::Momentum ? update_step<Rule::Momentum>
                                                  : update_step<Rule::Descent>,
                   setup, request, numbers, {.cost_per_unit = numbers.size()});
  end_phase(planner, numbers);
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train
