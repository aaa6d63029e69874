/// \file
/// Makes float and 8-bit operators for the element-wise engine from a function of one number.
///
/// A `Curve` is a small value with these members:
///
///     constexpr double real(double x) const;  // Only if it has quantised forms.
///     Floats lanewise(Floats x) const;        // For floats at run time.
///     constexpr Status check() const;         // Only if it has parameters.
///
/// Where TensorFlow Lite has arithmetic of its own, `in_steps(input_scale, output_scale)` gives
/// that, as a function between stored values less their zero points.
#pragma once

#include <windrow/kernels/elementwise/apply.hpp>
#include <windrow/kernels/elementwise/lookup.hpp>
#include <windrow/kernels/elementwise/scale_ratios.hpp>

namespace windrow::detail {

/// Refuses a parameter so large that its product with a scale could overflow, and NaN.
constexpr Status check_factor(float factor, Subject subject) noexcept {
  return is_between(factor, -0x1p40F, 0x1p40F) ? Status{} : Status{Error::OutOfRange, subject};
}

/// The curve's real value at `steps` of the input, in whole steps of the output.
constexpr std::int32_t rounded_steps(const auto& curve, std::int32_t steps, float input_scale,
                                     float output_scale) noexcept {
  const double exact = curve.real(steps * double(input_scale)) / double(output_scale);
  return nearest(static_cast<float>(clamp(exact, -largest_ratio, largest_ratio)));
}

/// The same as TensorFlow Lite fills a table: `single`, a function of floats, between two products.
constexpr auto in_float_steps(auto single, float input_scale, float output_scale) noexcept {
  const float inverse = quotient(1.0F, output_scale);
  return [=](std::int32_t x) {
    return nearest(as_rounded(single(as_rounded(static_cast<float>(x) * input_scale)) * inverse));
  };
}

inline namespace WINDROW_ISA {

template <typename Curve>
struct FloatCurve : Curve {
  using In = float;
  using Out = float;

  constexpr float operator()(float x) const noexcept {
    if constexpr (requires { &Curve::real; })
      if (std::is_constant_evaluated()) return static_cast<float>(Curve::real(double(x)));
    // By the vector form, so that a result never depends on where in a row it falls.
    float all[lanes<float>];
    store_vector(all, Curve::lanewise(splat(x)));
    return all[0];
  }

  static constexpr Index block = lanes<float>;

  WINDROW_INLINE void run_block(const float* in, float* out) const noexcept {
    store_vector(out, Curve::lanewise(load_vector(in)));
  }
};

template <typename Curve>
constexpr auto in_steps(const Curve& curve, float input_scale, float output_scale) noexcept {
  if constexpr (requires { &Curve::in_steps; }) {
    return curve.in_steps(input_scale, output_scale);
  } else {
    const auto single = [curve, reach = largest_ratio * double(output_scale)](float x) {
      return as_rounded(static_cast<float>(clamp(curve.real(double(x)), -reach, reach)));
    };
    return in_float_steps(single, input_scale, output_scale);
  }
}

/// Writes the 256 results of a curve on the bytes whose least value is `least`.
template <typename Curve>
constexpr void fill_curve(Byte* table, const Curve& curve, Quantization input, Quantization output,
                          std::int32_t least) noexcept {
  const auto steps = in_steps(curve, input.scale, output.scale);
  for (std::int32_t x = least; x < least + 256; ++x)
    table[static_cast<Byte>(x)] = static_cast<Byte>(
        clamp<std::int32_t>(steps(x - input.zero_point) + output.zero_point, least, least + 255));
}

template <typename T, typename Curve>
using CurveOn = std::conditional_t<std::is_floating_point_v<T>, FloatCurve<Curve>, Lookup<T>>;

/// The operator that computes `curve` on `float` or on bytes.
template <typename T, typename Curve>
constexpr Result<CurveOn<T, Curve>> make_curve(const Curve& curve, Quantization input,
                                               Quantization output) noexcept {
  if constexpr (requires { &Curve::check; }) WINDROW_TRY(curve.check());
  if constexpr (std::is_floating_point_v<T>) {
    return FloatCurve<Curve>{curve};
  } else {
    WINDROW_TRY(check_quantizations<T>(input, output));
    Lookup<T> lookup{};
    fill_curve(lookup.table, curve, input, output, lowest<T>);
    return lookup;
  }
}

template <typename Curve, TensorLike Input, TensorLike Output>
Status apply_curve(const Curve& curve, const Input& input, Output& output,
                   Quantization input_quantization, Quantization output_quantization,
                   const Scheduler& scheduler) {
  using T = ValueOf<Output>;
  static_assert(AllOf<T, Input> && OneOf<T, float, std::int8_t>,
                "an activation takes two tensors of float or two of int8_t");
  return detail::apply(make_curve<T>(curve, input_quantization, output_quantization), scheduler,
                       output, input);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
