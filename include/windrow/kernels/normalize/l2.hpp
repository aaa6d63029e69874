/// \file
/// Each row over its Euclidean length. That of bytes is bit for bit TensorFlow Lite's.
#pragma once

#include <windrow/core/fixed_functions.hpp>
#include <windrow/kernels/axis_rows.hpp>

namespace windrow::detail {

struct L2Plan : AxisRows {
  float least_square;  ///< What a smaller sum of squares of floats counts as.
  std::int32_t zero;   ///< Of the input's bytes.
};

/// Bytes are normalised to [-1, 1].
template <typename T>
inline constexpr Quantization unit_quantization{1.0F / 128, lowest<T> + 128};

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

inline void l2_normalize_row(const L2Plan& plan, const float* input, float* output) noexcept {
  const FloatRow row{plan.length, plan.stride};
  Floats squares = splat(0.0F);
  for (Index at = 0; at < row.length; at += lanes<float>) {
    const Floats x = row.load(input, at, 0);
    squares = multiply_add(x, x, squares);
  }
  const Floats length = lane_sqrt(splat(max_of(sum_of_lanes(squares), plan.least_square)));
  for (Index at = 0; at < row.length; at += lanes<float>)
    row.store(output, at, lane_divide(row.load(input, at, 0), length));
}

template <std::integral T>
void l2_normalize_row(const L2Plan& plan, const T* input, T* output) noexcept {
  const Index end = plan.length * plan.stride;
  std::int64_t squares = 0;
  for (Index i = 0; i < end; i += plan.stride)
    squares += (input[i] - plan.zero) * (input[i] - plan.zero);
  // The two types take the factor of 128 at different places, and so round differently.
  constexpr int early = std::is_unsigned_v<T> ? 7 : 0;
  Multiplier inverse = fixed_inverse_root(squares);
  inverse.exponent += 7 - early;
  for (Index i = 0; i < end; i += plan.stride)
    output[i] = saturate<T>(rescale((input[i] - plan.zero) << early, inverse) +
                            unit_quantization<T>.zero_point);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
