/// \file
/// Turns an int8 depthwise convolution into a float one, a cache-sized band of rows at a time.
/// Each input is then widened once, not once for every tap that reads it.
#pragma once

#include <windrow/kernels/depthwise/problem.hpp>
#include <windrow/simd/lane_group.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The scratch holds the weights, and then one band of the input less its zero point.
class WidenedBands {
 public:
  /// Whether a float holds every sum exactly, and the scratch can be addressed.
  static constexpr bool suit(const DepthwiseShape& shape) noexcept {
    constexpr Index exact_taps = (1 << 24) / (255 * 128);
    return shape.window.taps() <= exact_taps &&
           shape.window.taps() * shape.channels() <= max_bytes / 16 &&
           shape.window.y.input * shape.input_row() <= max_bytes / 16;
  }

  constexpr explicit WidenedBands(const DepthwiseShape& shape) noexcept
      : shape_{shape}, weights_{round_up<Index>(shape.window.taps() * shape.channels(), 16)} {
    constexpr Index cached_floats = 6144;
    constexpr Index least_height = 4;  // Neighbouring bands widen the rows between them twice.
    const WindowAxis& y = shape.window.y;
    const Index cached_rows = cached_floats / max_of<Index>(shape.input_row(), 1);
    const Index cached_height =
        cached_rows >= y.input ? y.output : (cached_rows - y.reach()) / y.stride + 1;
    height_ = max_of<Index>(min_of(max_of(cached_height, least_height), y.output), 1);
  }

  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    const WindowAxis& y = shape_.window.y;
    const Index rows = (height_ - 1) * y.stride + y.reach();
    return (weights_ + min_of(rows, y.input) * shape_.input_row()) * Index{sizeof(float)};
  }

  /// Calls `convolve(band, its first row, weights, output image, output rows)` to cover `rows`.
  void run(std::int32_t zero_point, const FilterOperands<std::int8_t>& operands, Byte* scratch,
           Range rows, const auto& convolve) const noexcept {
    const WindowAxis& y = shape_.window.y;
    auto* const weights = reinterpret_cast<float*>(scratch);
    float* const band = weights + weights_;
    widen(operands.weights, shape_.window.taps() * shape_.channels(), 0, weights);
    for_each_image(shape_, operands, rows, [&](auto* input, auto* output, Range part) {
      for (Index row = part.begin; row < part.end; row += height_) {
        const Index end = min_of(row + height_, part.end);
        const Index top = clamp<Index>(y.origin(row), 0, y.input);
        const Index bottom = clamp(y.origin(end - 1) + y.reach(), top, y.input);
        widen(input + top * shape_.input_row(), (bottom - top) * shape_.input_row(), zero_point,
              band);
        convolve(band, top, weights, output, Range{row, end});
      }
    });
  }

 private:
  WINDROW_NOINLINE static void widen(const std::int8_t* from, Index count, std::int32_t zero_point,
                                     float* to) noexcept {
    const Ints zero = splat(zero_point);
    const Index body = count - count % lanes<float>;
#pragma GCC unroll 4
    for (Index at = 0; at < body; at += lanes<float>)
      store_vector(to + at, to_floats(load_widened(from + at) - zero));
    for (Index at = body; at < count; ++at) to[at] = static_cast<float>(from[at] - zero_point);
  }

  const DepthwiseShape& shape_;
  Index weights_;     // Floats at the start of the scratch.
  Index height_ = 0;  // Output rows in a band.
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
