/// \file
/// Softmax of int8 values in integers alone, bit for bit as TensorFlow Lite's reference kernel.
#pragma once

#include <windrow/core/fixed_functions.hpp>

namespace windrow {

/// How every int8 softmax result is quantised: [0, 1) in 256 steps.
inline constexpr Quantization softmax_quantization{1.0F / 256, -128};

namespace detail {

/// The arithmetic of one int8 softmax.
struct QuantizedSoftmax {
  Multiplier step;        ///< `beta * scale`, with 26 fraction bits.
  std::int32_t farthest;  ///< A value further than this below its row's maximum weighs nothing.

  /// For a finite `beta >= 0`.
  static constexpr Result<QuantizedSoftmax> make(Quantization input, Quantization output,
                                                 float beta) noexcept {
    WINDROW_TRY(check_quantization<std::int8_t>(input, Subject::Input));
    WINDROW_TRY(check_quantization<std::int8_t>(output, Subject::Output));
    // Converters that derive the scale from a range miss 1/256 by a little.
    if (output.zero_point != softmax_quantization.zero_point || output.scale < 0.999F / 256 ||
        output.scale > 1.001F / 256)
      return Status{Error::QuantizationMismatch, Subject::Output};
    const Multiplier step = split(min_of(double{beta} * double{input.scale} * 0x1p26, 0x1p31 - 1));
    return QuantizedSoftmax{step, (31 << 26) >> max_of<std::int32_t>(step.exponent, 0)};
  }

  /// The weight, with 31 fraction bits, of a value that is `distance` below its row's maximum.
  [[nodiscard]] WINDROW_NOINLINE constexpr std::int32_t operator[](
      std::int32_t distance) const noexcept {
    return distance > farthest ? 0 : fixed_exp(rescale(-distance, step));
  }
};

/// One row of `length > 0` values, `stride` apart, with `weights[distance]` as above. May work in
/// place. The first `kept` weights are worked out only once.
template <Index kept = 0>
constexpr void softmax_row(const auto& weights, const std::int8_t* input, std::int8_t* output,
                           Index length, Index stride) noexcept {
  const auto shifted = [](std::int32_t value, int shift) {  // Rounds, for a shift of up to 32.
    return ((static_cast<std::uint32_t>(value) >> (shift - 1)) + 1) >> 1;
  };
  const Index end = length * stride;
  std::int8_t peak = input[0];
  for (Index i = stride; i < end; i += stride) peak = max_of(peak, input[i]);

  // From a total of 2^28 on, every share rounds to nothing.
  std::uint32_t total = 0;
  std::int32_t known[std::size_t{kept + 1}];
  for (Index i = 0; i < end; i += stride) {
    const std::int32_t weight = known[kept > 0 ? min_of(i, kept) : 0] = weights[peak - input[i]];
    total = min_of<std::uint32_t>(total + shifted(weight, 12), 1 << 28);
  }

  const int spare_bits = std::countl_zero(total);
  const std::int32_t reciprocal =
      fixed_half_reciprocal(static_cast<std::int32_t>(total << (spare_bits - 1)));
  for (Index i = 0; i < end; i += stride) {
    const std::int32_t weight = kept > 0 && i < kept ? known[i] : weights[peak - input[i]];
    const auto share = shifted(high_product(reciprocal, weight), 35 - spare_bits);
    output[i] = static_cast<std::int8_t>(min_of<std::uint32_t>(share, 255) - 128);
  }
}

}  // namespace detail
}  // namespace windrow
