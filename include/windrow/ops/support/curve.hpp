/// \file
/// Plans an activation, in float or int8, from its curve alone.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/ops/support/lookup.hpp>

namespace windrow::detail {

inline namespace WINDROW_ISA {

/// A curve between two quantisations, for `plan_lookup`.
template <typename T, typename Curve>
struct QuantizedCurve : Curve {
  Quantization input;
  Quantization output;

  [[nodiscard]] constexpr Status check() const noexcept {
    if constexpr (requires { &Curve::check; }) WINDROW_TRY(Curve::check());
    return check_quantizations<T>(input, output);
  }
  [[nodiscard]] constexpr auto make() const noexcept {
    return make_curve<T, Curve>(*this, input, output);
  }
};

template <TypeSet set, typename Curve>
constexpr Status plan_curve(Planner& planner, const Curve& curve) noexcept {
  const Value& input = planner.input(0);
  return with_type<set, float, std::int8_t>(input.type, [&]<typename T>(T) {
    if constexpr (std::is_floating_point_v<T>)
      return plan_elementwise(planner, make_curve<T>(curve, {}, {}));
    else
      return plan_lookup<T, T>(planner,
                               QuantizedCurve<T, Curve>{curve, input.quantization,
                                                        planner.declared_output().quantization});
  });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
