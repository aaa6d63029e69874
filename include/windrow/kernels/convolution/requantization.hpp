/// \file
/// The constants that take the 32-bit sum of an int8 filter to its int8 result, derived exactly as
/// TensorFlow Lite's reference kernels derive them.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/core/fixed_point.hpp>

namespace windrow::detail {

/// The scales that decide a filter's multipliers. Holds a pointer, so it is no part of a plan.
struct FilterScales {
  float input = 0;
  float output = 0;
  float weights = 0;                  ///< For all channels, unless there is `per_channel`.
  const Byte* per_channel = nullptr;  ///< A float for each output channel, at any alignment.
  bool float_product = false;         ///< Per-tensor FULLY_CONNECTED rounds `input * weights`.

  [[nodiscard]] constexpr float of(Index channel) const noexcept {
    return is_given(per_channel) ? load<float>(per_channel + 4 * channel) : weights;
  }

  [[nodiscard]] constexpr Multiplier multiplier(float weight_scale) const noexcept {
    if (!is_roomy && !__builtin_is_constant_evaluated())
      return float_product ? split_quotient(as_written(input * weight_scale), 1, output)
                           : split_quotient(input, weight_scale, output);
    const double product = double(input) * double(weight_scale);
    return split(quotient(float_product ? double(as_written(static_cast<float>(product))) : product,
                          double(output)));
  }

  /// Checks the weights' scales, given usable `input` and `output`. One channel's scale may be 0,
  /// as for a pruned filter.
  constexpr Result<Multiplier> largest_multiplier(Index channels) const noexcept {
    if (!is_given(per_channel) && weights == 0)
      return Status{Error::NotQuantized, Subject::Weights};
    // As integers, usable scales keep their order and all others but -0 are larger. A compiler pays
    // for each statement here once for each channel of a model.
    constexpr std::uint32_t negative_zero = 0x80000000;
    std::uint32_t bits = 0;
    std::uint32_t largest = is_given(per_channel) ? 0 : __builtin_bit_cast(std::uint32_t, weights);
    if (is_given(per_channel))
      for (const Byte *at = per_channel, *const end = at + 4 * channels; at != end; at += 4)
        largest = (bits = std::uint32_t{at[0]} | std::uint32_t{at[1]} << 8 |
                          std::uint32_t{at[2]} << 16 | std::uint32_t{at[3]} << 24,
                   bits > largest && bits != negative_zero ? bits : largest);
    if (largest > __builtin_bit_cast(std::uint32_t, 0x1p40F))
      return Status{Error::BadScale, Subject::Weights};
    const Multiplier result = multiplier(__builtin_bit_cast(float, largest));
    if (result.exponent > 30) return Status{Error::BadScale, Subject::Output};
    return result;
  }
};

/// `FilterScales` as a recipe's parameters, which may hold no pointer.
struct StoredScales {
  float input;
  float output;
  float weights;
  std::int32_t float_product;

  static constexpr StoredScales of(const FilterScales& scales) noexcept {
    return {scales.input, scales.output, scales.weights, scales.float_product ? 1 : 0};
  }
  [[nodiscard]] constexpr FilterScales with(const Byte* per_channel) const noexcept {
    return {input, output, weights, per_channel, float_product != 0};
  }
};

/// As `store`, but leaner in constant expressions.
constexpr void store_word(Byte* at, std::int32_t value) noexcept {
  at[0] = static_cast<Byte>(value), at[1] = static_cast<Byte>(value >> 8);
  at[2] = static_cast<Byte>(value >> 16), at[3] = static_cast<Byte>(value >> 24);
}

/// What all channels share: the result's zero point, and its clamp in stored values.
struct OutputStage {
  std::int32_t zero_point;
  std::int32_t low;
  std::int32_t high;

  static constexpr Result<OutputStage> make(Quantization output, Activation activation) noexcept {
    WINDROW_TRY(check_quantization<std::int8_t>(output, Subject::Output));
    const auto bounds = quantized_bounds<std::int8_t>(activation, output);
    return OutputStage{output.zero_point, bounds.low, bounds.high};
  }
};

}  // namespace windrow::detail
