/// \file
/// Plans an activation, in float or quantised, from its curve alone.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/kernels/elementwise/ramp.hpp>
#include <windrow/ops/support/int16_tables.hpp>
#include <windrow/ops/support/lookup.hpp>
#include <windrow/ops/support/reals.hpp>

namespace windrow::detail {

/// What the bytes of a node's input and output stand for.
struct ByteMeaning {
  Quantization input;
  Quantization output;
  std::int32_t least;

  static constexpr ByteMeaning of(const Planner& planner) noexcept {
    return {planner.input(0).quantization, planner.declared_output().quantization,
            planner.input(0).type == DataType::Int8 ? -128 : 0};
  }

  [[nodiscard]] constexpr Status check() const noexcept {
    return least < 0 ? check_quantizations<std::int8_t>(input, output)
                     : check_quantizations<std::uint8_t>(input, output);
  }
};

template <typename Curve>
struct ByteCurve : Curve {
  ByteMeaning meaning;
};

inline namespace WINDROW_ISA {

template <typename Curve>
WINDROW_RARE constexpr void fill_byte_curve(const Call& call) noexcept {
  const auto curve = call.copy_of_parameters<ByteCurve<Curve>>();
  fill_curve<Curve>(call.output, curve, curve.meaning.input, curve.meaning.output,
                    curve.meaning.least);
}

/// Where TensorFlow Lite has no arithmetic for it, int16 goes by way of floats.
template <TypeSet set, typename Curve>
constexpr Status plan_int16_curve(Planner& planner, const Curve& curve) noexcept {
  if constexpr (std::is_same_v<decltype(in_steps(curve, 1, 1)), Ramp>) {
    WINDROW_TRY(check_int16_node(planner));
    return plan_elementwise(planner, curve.in_steps(planner.input(0).quantization.scale,
                                                    planner.declared_output().quantization.scale));
  } else {
    if constexpr (requires { Curve::has_int16_table; })
      if (!planner.is_armnn()) return plan_interpolation<Curve::real>(planner);
    if constexpr (set.has(DataType::Float32))
      return map_reals(planner, lean(FloatCurve<Curve>{curve}));
    return Status{Error::UnsupportedType}.given(DataType::Int16);
  }
}

template <TypeSet set, typename Curve>
constexpr Status plan_curve(Planner& planner, const Curve& curve) noexcept {
  using enum DataType;
  const DataType type = planner.input(0).type;
  if constexpr (requires { &Curve::check; }) WINDROW_TRY(curve.check());
  if constexpr (set.has(Float32))
    if (type == Float32) return plan_elementwise(planner, FloatCurve<Curve>{curve});
  if constexpr (set.has(Int16))
    if (type == Int16) return plan_int16_curve<set>(planner, curve);
  if constexpr (set.has(Int8) || set.has(UInt8)) {
    if ((type == Int8 || type == UInt8) && set.has(type)) {
      const ByteCurve<Curve> bytes{curve, ByteMeaning::of(planner)};
      const Value table =
          planner.derive(fill_byte_curve<Curve>, bytes, {}, 1, sizeof(Lookup<Byte>));
      return plan_lookup(planner, table, type, type, bytes.meaning.check());
    }
  }
  return Status{Error::UnsupportedType}.given(type);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
