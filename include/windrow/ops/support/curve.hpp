/// \file
/// Plans an activation, in float or quantised, from its curve alone.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/kernels/elementwise/ramp.hpp>
#include <windrow/ops/support/int16_tables.hpp>
#include <windrow/ops/support/lookup.hpp>
#include <windrow/ops/support/reals.hpp>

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

/// Where TensorFlow Lite has no arithmetic for it, int16 goes by way of floats.
template <TypeSet set, typename Curve>
constexpr Status plan_int16_curve(Planner& planner, const Curve& curve) noexcept {
  if constexpr (requires { &Curve::check; }) WINDROW_TRY(curve.check());
  if constexpr (std::is_same_v<decltype(in_steps(curve, 1, 1)), Ramp>) {
    WINDROW_TRY(check_int16_node(planner));
    return plan_elementwise(planner, curve.in_steps(planner.input(0).quantization.scale,
                                                    planner.declared_output().quantization.scale));
  } else {
    if constexpr (requires { Curve::has_int16_table; })
      if (!planner.is_armnn()) return plan_interpolation<Curve::real>(planner);
    if constexpr (set.has(DataType::Float32))
      return map_reals(planner, pointwise(FloatCurve<Curve>{curve}));
    return Status{Error::UnsupportedType}.given(DataType::Int16);
  }
}

template <TypeSet set, typename Curve>
constexpr Status plan_curve(Planner& planner, const Curve& curve) noexcept {
  const Value& input = planner.input(0);
  return with_type<set, float, std::int8_t, std::uint8_t, std::int16_t>(
      input.type, [&]<typename T>(T) {
        if constexpr (std::is_floating_point_v<T>)
          return plan_elementwise(planner, make_curve<T>(curve, {}, {}));
        else if constexpr (sizeof(T) == 2)
          return plan_int16_curve<set>(planner, curve);
        else
          return plan_lookup<T, T>(
              planner, QuantizedCurve<T, Curve>{curve, input.quantization,
                                                planner.declared_output().quantization});
      });
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
