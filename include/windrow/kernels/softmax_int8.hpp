/// \file
/// Softmax of bytes in integers alone, bit for bit as TensorFlow Lite's reference kernel.
#pragma once

#include <windrow/core/fixed_functions.hpp>

namespace windrow {

/// How every int8 softmax result is quantised: [0, 1) in 256 steps.
inline constexpr Quantization softmax_quantization{1.0F / 256, -128};

namespace detail {

/// For a result whose quantisation is fixed. Converters that derive the scale from a range miss it
/// by a little.
constexpr Status expect_quantization(Quantization output, Quantization fixed) noexcept {
  if (output.zero_point == fixed.zero_point &&
      is_between(output.scale, 0.999F * fixed.scale, 1.001F * fixed.scale))
    return {};
  return Status{output.is_quantized() ? Error::QuantizationMismatch : Error::NotQuantized,
                Subject::Output};
}

/// The arithmetic of one softmax of bytes.
struct QuantizedSoftmax {
  Multiplier step;        ///< `beta * scale`, with 26 fraction bits.
  std::int32_t farthest;  ///< A value further than this below its row's maximum weighs nothing.

  /// For a usable scale, and a finite `beta >= 0`.
  static constexpr QuantizedSoftmax make(float scale, float beta) noexcept {
    const Multiplier step = split(min_of(double(beta) * double(scale) * 0x1p26, 0x1p31 - 1));
    return {step, (31 << 26) >> max_of<std::int32_t>(step.exponent, 0)};
  }

  /// The weight, with 31 fraction bits, of a value that is `distance` below its row's maximum.
  [[nodiscard]] WINDROW_NOINLINE constexpr std::int32_t operator[](
      std::int32_t distance) const noexcept {
    return distance > farthest ? 0 : fixed_exp(rescale(-distance, step));
  }
};

/// One row of `length > 0` values, `stride` apart, with `weights[distance]` as above. May work in
/// place. The first `kept` weights are worked out only once.
template <Index kept = 0, typename T, typename Out>
constexpr void softmax_row(const auto& weights, const T* input, Out* output, Index length,
                           Index stride) noexcept {
  const auto shifted = [](std::int32_t value, int shift) {  // Rounds, for a shift of up to 32.
    return ((static_cast<std::uint32_t>(value) >> (shift - 1)) + 1) >> 1;
  };
  const Index end = length * stride;
  T peak = input[0];
  for (Index i = stride; i < end; i += stride) peak = max_of(peak, input[i]);

  constexpr int out_bits = 8 * sizeof(Out);
  using Total = std::conditional_t<out_bits == 8, std::uint32_t, std::uint64_t>;
  constexpr int total_bits = 8 * sizeof(Total);
  constexpr Total overwhelming = Total{1} << (20 + out_bits);  // Every share rounds to nothing.
  Total total = 0;
  std::int32_t known[std::size_t{kept + 1}];
  for (Index i = 0; i < end; i += stride) {
    const std::int32_t weight = known[kept > 0 ? min_of(i, kept) : 0] = weights[peak - input[i]];
    total = min_of<Total>(total + shifted(weight, 12), overwhelming);
  }

  const int spare_bits = std::countl_zero(total);
  const std::int32_t reciprocal = fixed_half_reciprocal(
      static_cast<std::int32_t>(total << (spare_bits - 1) >> (total_bits - 32)));
  for (Index i = 0; i < end; i += stride) {
    const std::int32_t weight = kept > 0 && i < kept ? known[i] : weights[peak - input[i]];
    const auto share =
        shifted(high_product(reciprocal, weight), total_bits - spare_bits + 11 - out_bits);
    output[i] = static_cast<Out>(
        static_cast<std::int32_t>(min_of<std::uint32_t>(share, (1 << out_bits) - 1)) + lowest<Out>);
  }
}

}  // namespace detail
}  // namespace windrow
