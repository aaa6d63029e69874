/// \file
/// Softmax of int16 values in integers alone, bit for bit as TensorFlow Lite's reference kernel.
#pragma once

#include <windrow/kernels/axis_rows.hpp>
#include <windrow/kernels/elementwise/int16_tables.hpp>
#include <windrow/kernels/elementwise/scale_ratios.hpp>

namespace windrow::detail {

struct Int16Softmax : AxisRows {
  /// The tables of `e^x` and of `reciprocal`.
  static constexpr Interpolation powers{-10, 0, 32768};
  static constexpr Interpolation reciprocals{0, 1, 32768};
  static constexpr double reciprocal(double x) noexcept { return 1 / (1 + x); }

  Multiplier step;  ///< From the input's steps to those of `powers`.

  void run_row(const Byte* power_table, const Byte* reciprocal_table, const std::int16_t* input,
               std::int16_t* output) const noexcept {
    const Index end = length * stride;
    std::int16_t peak = input[0];
    for (Index i = stride; i < end; i += stride) peak = max_of(peak, input[i]);

    std::uint64_t total = 0;
    for (Index i = 0; i < end; i += stride) {
      const std::int32_t place =
          max_of<std::int32_t>(rescale_held(input[i] - peak, step) + 32767, -32768);
      output[i] = Interpolation::look_up(power_table, place);
      total += static_cast<std::uint64_t>(output[i]);
    }

    const int bits = 64 - std::countl_zero(total);
    const auto fraction = static_cast<std::int32_t>(((total << (62 - bits) >> 44) + 1) >> 1);
    const std::int64_t share =
        Interpolation::look_up(reciprocal_table, min_of<std::int32_t>(fraction - 98304, 32767));
    for (Index i = 0; i < end; i += stride)
      output[i] = nearest_value<std::int16_t>(((output[i] * share >> (bits - 2)) + 1) >> 1);
  }
};

}  // namespace windrow::detail
