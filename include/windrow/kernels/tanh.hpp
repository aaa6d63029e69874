/// \file
/// The hyperbolic tangent, for float and int8, without the maths library.
#pragma once

#include <windrow/core/single_precision.hpp>
#include <windrow/kernels/elementwise/curve.hpp>
#include <windrow/simd/exp.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// `outer * tanh(inner * x)`, as Arm NN has it.
struct TanhCurve {
  float outer = 1;
  float inner = 1;

  [[nodiscard]] constexpr Status check() const noexcept {
    WINDROW_TRY(check_factor(outer, Subject::Alpha));
    return check_factor(inner, Subject::Beta);
  }

  // Near 0 the exponential form cancels to nothing, so `real` switches to the series.

  [[nodiscard]] constexpr double real(double x) const noexcept {
    x *= double(inner);
    return double(outer) * (magnitude(x) < 0x1p-13 ? x : 1 - 2 / (exponential(2 * x) + 1));
  }

  [[nodiscard]] constexpr auto in_steps(float input_scale, float output_scale) const noexcept {
    const auto single = [*this](float x) { return outer * single_tanh(as_rounded(inner * x)); };
    return in_float_steps(single, input_scale, output_scale);
  }

  [[nodiscard]] WINDROW_INLINE Floats lanewise(Floats x) const noexcept {
    return splat(outer) * lane_tanh(x * splat(inner));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes the hyperbolic tangent of `input`. The two quantisations are for int8.
template <TensorLike Input, WritableTensor Output>
Status tanh(const Input& input, Output&& output, Quantization input_quantization = {},
            Quantization output_quantization = {}, const Scheduler& scheduler = {}) {
  return detail::apply_curve(detail::TanhCurve{}, input, output, input_quantization,
                             output_quantization, scheduler);
}

WINDROW_ACCEPT_CONTAINERS(tanh, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
