/// \file
/// The cells of an LSTM on floats, with float weights or with int8 ones.
#pragma once

#include <windrow/kernels/logistic.hpp>
#include <windrow/kernels/recurrent/lstm.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct FloatCell {
  using Element = float;
  using Weight = float;
  using Sum = float;
  using Carry = float;

  Bounds<float> clip;

  static constexpr Index staging(Index /*units*/, Index depth) noexcept {
    return gate_staging_bytes(depth);
  }

  static void multiply(Index /*side*/, const GateWeights& weights, const float* row, Byte* staging,
                       float* sums) noexcept {
    multiply_gates(weights, row, 0, staging, sums);
  }

  WINDROW_NOINLINE void update(LstmUnits<Element, Sum, Carry> units) const noexcept {
    for (Index unit = 0; unit < units.width; unit += lanes<float>) {
      const auto sum = [&](Index gate) WINDROW_INLINE_LAMBDA {
        const Index at = gate * units.width + unit;
        return load_vector(units.sums[0] + at) + load_vector(units.bias + at) +
               load_vector(units.sums[1] + at);
      };
      const Floats carry =
          lane_clamp(multiply_add(LogisticCurve::lanewise(sum(1)), load_vector(units.carry + unit),
                                  LogisticCurve::lanewise(sum(0)) * lane_tanh(sum(2))),
                     splat(clip.low), splat(clip.high));
      store_vector(units.carry + unit, carry);
      store_vector(units.hidden + unit, LogisticCurve::lanewise(sum(3)) * lane_tanh(carry));
    }
  }
};

/// Rounds each row to int8 by its own range, and multiplies integers.
struct DynamicRangeCell : FloatCell {
  using Weight = std::int8_t;

  float scales[2][gate_count];
  std::int64_t is_asymmetric;

  static constexpr Index staging(Index units, Index depth) noexcept {
    return gate_count * padded_sums(units) * 4 + gate_staging_bytes(depth) + depth;
  }

  WINDROW_NOINLINE void multiply(Index side, const GateWeights& weights, const float* row,
                                 Byte* staging, float* sums) const noexcept {
    const Index width = padded_sums(weights.units);
    auto* const whole = reinterpret_cast<std::int32_t*>(staging);
    staging += gate_count * width * 4;
    auto* const steps = reinterpret_cast<std::int8_t*>(staging + gate_staging_bytes(weights.depth));
    const Quantization own = quantize(row, weights.depth, steps);
    multiply_gates<std::int8_t>(weights, steps, own.zero_point, staging, whole);
    for (Index gate = 0; gate < gate_count; ++gate)
      for (Index at = gate * width; at < (gate + 1) * width; at += lanes<float>)
        store_vector(sums + at,
                     to_floats(load_vector(whole + at)) * splat(own.scale * scales[side][gate]));
  }

 private:
  Quantization quantize(const float* row, Index count, std::int8_t* steps) const noexcept {
    float low = 0;
    float high = 0;
    for (Index i = 0; i < count; ++i) low = min_of(low, row[i]), high = max_of(high, row[i]);
    const float scale = is_asymmetric != 0 ? (high - low) / 255 : max_of(high, -low) / 127;
    const float inverse = scale > 0 ? 1 / scale : 0;
    const std::int32_t zero_point =
        is_asymmetric != 0 ? saturate<std::int8_t>(nearest(-128 - low * inverse)) : 0;
    for (Index i = 0; i < count; ++i)
      steps[i] = saturate<std::int8_t>(nearest(row[i] * inverse) + zero_point);
    return {scale, zero_point};
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
