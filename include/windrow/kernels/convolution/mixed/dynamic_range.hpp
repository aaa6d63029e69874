/// \file
/// Quantises floats to int8 for one run, with a scale and a zero point for each block.
#pragma once

#include <windrow/core/fixed_point.hpp>
#include <windrow/simd/conversions.hpp>
#include <windrow/simd/runs.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The input is `[pieces, blocks, length]`. A unit of work is one block.
struct DynamicQuantizer {
  Index pieces;
  Index blocks;
  Index length;
  Index is_asymmetric;

  void run(const float* input, std::int8_t* output, Quantization* found,
           Range units) const noexcept {
    for (Index block = units.begin; block < units.end; ++block) {
      const auto [quantization, inverse] = choose(range_of(input + block * length));
      found[block] = quantization;
      for (Index piece = 0; piece < pieces; ++piece) {
        const Index first = (piece * blocks + block) * length;
        quantize(input + first, inverse, quantization.zero_point, output + first);
      }
    }
  }

 private:
  struct Choice {
    Quantization quantization;
    float inverse;
  };

  /// Includes 0, and skips NaN.
  [[nodiscard]] Bounds<float> range_of(const float* block) const noexcept {
    constexpr Index width = lanes<float>;
    Floats low[2]{splat(0.0F), splat(0.0F)};
    Floats high[2]{splat(0.0F), splat(0.0F)};
    const auto take = [&](Index set, Floats values) {
      low[set] = lane_min(low[set], values);
      high[set] = lane_max(high[set], values);
    };
    for (Index piece = 0; piece < pieces; ++piece) {
      const float* const from = block + piece * blocks * length;
      cover_run<2 * width>(
          length,
          [&](Index i) { take(0, load_vector(from + i)), take(1, load_vector(from + i + width)); },
          [&](Index i) { take(0, splat(from[i])); });
    }
    return {-max_of_lanes(splat(0.0F) - lane_min(low[0], low[1])),
            max_of_lanes(lane_max(high[0], high[1]))};
  }

  [[nodiscard]] Choice choose(Bounds<float> range) const noexcept {
    const float reach = max_of(-range.low, range.high);
    if (reach == 0) return {{1, 0}, 1};
    if (is_asymmetric == 0) return {{quotient(reach, 127.0F), 0}, quotient(127.0F, reach)};
    const double step = quotient(double(range.high) - double(range.low), 255.0);
    const double zero = as_written(-128 - quotient(double(range.low), step));
    // An infinite input makes that NaN.
    const double size = zero > -128 ? min_of(magnitude(zero), 128.0) : 128;
    const auto whole = (static_cast<std::int32_t>(2 * size) + 1) / 2;
    const auto scale = as_written(static_cast<float>(step));
    return {{scale, zero > 0 ? min_of<std::int32_t>(whole, 127) : -whole}, quotient(1.0F, scale)};
  }

  void quantize(const float* from, float inverse, std::int32_t zero_point,
                std::int8_t* to) const noexcept {
    cover_run<packed_parts<std::int8_t> * lanes<float>>(
        length,
        [=](Index i) {
          store_packed(to + i, [=](Index at) WINDROW_INLINE_LAMBDA {
            return lane_nearest(load_vector(from + i + at) * splat(inverse)) + splat(zero_point);
          });
        },
        [=](Index i) {
          to[i] = saturate<std::int8_t>(nearest(as_rounded(from[i] * inverse)) + zero_point);
        });
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
