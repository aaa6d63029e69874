/// \file
/// What a filter does around its sums: what padding stands for, and how a sum becomes a result.
#pragma once

#include <windrow/kernels/convolution/requantization.hpp>

namespace windrow::detail {

/// What a step keeps of that, for results of type `T`.
template <typename T>
struct FilterArithmetic;

template <>
struct FilterArithmetic<float> {
  static constexpr std::int32_t input_zero_point = 0;
  Bounds<float> bounds;
};

template <>
struct FilterArithmetic<std::int8_t> {
  OutputStage stage;
  std::int32_t input_zero_point;
  Index rectified;  ///< Whether `RectifiedRescaler` will do for every channel.
};

/// The arithmetic of a layer of any kind. Each kind fills its own members.
struct FilterNumbers {
  FilterArithmetic<float> floats{};
  FilterArithmetic<std::int8_t> integers{};
  FilterScales scales{};

  template <typename T>
  [[nodiscard]] constexpr FilterArithmetic<T> of() const noexcept {
    if constexpr (std::is_same_v<T, float>)
      return floats;
    else
      return integers;
  }

  /// Checks and fills `integers`, given the `scales`, which repeat those of `input` and `output`.
  constexpr Status quantize(Quantization input, Quantization output, Index filters,
                            Activation activation) noexcept {
    WINDROW_TRY(check_quantization<std::int8_t>(input, Subject::Input));
    const auto stage = OutputStage::make(output, activation);
    WINDROW_TRY(stage);
    const auto largest = scales.largest_multiplier(filters);
    WINDROW_TRY(largest);
    integers = {*stage, input.zero_point,
                stage->low >= stage->zero_point && largest->exponent <= -2 ? 1 : 0};
    return {};
  }
};

}  // namespace windrow::detail
