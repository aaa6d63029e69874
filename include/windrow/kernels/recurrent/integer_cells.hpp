/// \file
/// The cells of an LSTM on int8, as TensorFlow Lite has it, and on int16, as tflite-micro has it.
/// Both bring a gate's sum to Q3.12, and the gate to Q0.15.
#pragma once

#include <windrow/kernels/elementwise/int16_tables.hpp>
#include <windrow/kernels/recurrent/fixed_curves.hpp>
#include <windrow/kernels/recurrent/lstm.hpp>

namespace windrow::detail {

struct IntegerCellNumbers {
  Multiplier to_gate[2][gate_count];  ///< For each side.
  std::int32_t zero_points[2];
  Multiplier to_hidden;
  Bounds<std::int32_t> clip;
  std::int32_t carry_exponent;  ///< The scale of c is 2 to this power, from -15 to -9.
  float carry_scale;
};

inline namespace WINDROW_ISA {

struct Int8Cell : IntegerCellNumbers {
  using Element = std::int8_t;
  using Weight = std::int8_t;
  using Sum = std::int32_t;
  using Carry = std::int16_t;

  static constexpr Index staging(Index /*units*/, Index depth) noexcept {
    return gate_staging_bytes(depth);
  }

  void multiply(Index side, const GateWeights& weights, const Element* row, Byte* staging,
                Sum* sums) const noexcept {
    multiply_gates(weights, row, zero_points[side], staging, sums);
  }

  /// Each stage is a loop of its own, so that the long chains of its vectors overlap.
  WINDROW_NOINLINE void update(LstmUnits<Element, Sum, Carry> units) const noexcept {
    using enum q15::Curve;
    const Index width = units.width;
    Sum* const gates = units.sums[0];
    for (Index gate = 0; gate < gate_count; ++gate) {
      const Multiplier from_input = to_gate[0][gate];
      const Multiplier from_hidden = to_gate[1][gate];
      for (Index at = gate * width; at < (gate + 1) * width; at += lanes<Sum>) {
        const Ints first =
            lane_rescale(load_vector(gates + at) + load_vector(units.bias + at), from_input);
        const Ints second = lane_rescale(load_vector(units.sums[1] + at), from_hidden);
        store_vector(gates + at, q15::saturated(q15::saturated(first) + second));
      }
    }
    q15::apply<Logistic>(gates, 2 * width, 3);
    q15::apply<Tanh>(gates + 2 * width, width, 3);
    q15::apply<Logistic>(gates + 3 * width, width, 3);

    const auto gate = [&](Index number, Index unit) WINDROW_INLINE_LAMBDA {
      return load_vector(gates + number * width + unit);
    };
    const int exponent = carry_exponent;
    const Ints low = splat(clip.low);
    const Ints high = splat(clip.high);
    for (Index unit = 0; unit < width; unit += lanes<Sum>) {
      const Ints kept = q15::shifted_down(gate(1, unit) * load_widened(units.carry + unit), 15);
      const Ints added = q15::shifted_down(gate(0, unit) * gate(2, unit), 30 + exponent);
      const Ints carry = lane_clamp(kept + added, low, high);
      store_narrowed(units.carry + unit, carry);
      store_vector(gates + unit, carry);
    }
    q15::apply<Tanh>(gates, width, 15 + exponent);
    const Multiplier multiplier = to_hidden;
    const Ints zero_point = splat(zero_points[1]);
    for (Index unit = 0; unit < width; unit += lanes<Sum>)
      store_narrowed(units.hidden + unit,
                     lane_rescale(gate(3, unit) * gate(0, unit), multiplier) + zero_point);
  }
};

/// Its table is that of `Int16Sigmoid`.
struct Int16Cell : IntegerCellNumbers {
  using Element = std::int16_t;
  using Weight = std::int8_t;
  using Sum = std::int64_t;
  using Carry = std::int16_t;

  static constexpr Index staging(Index /*units*/, Index /*depth*/) noexcept { return 0; }

  static void multiply(Index /*side*/, const GateWeights& weights, const Element* row,
                       Byte* /*staging*/, Sum* sums) noexcept {
    for (const Byte* bytes : weights.matrix) {
      const auto* const matrix = reinterpret_cast<const Weight*>(bytes);
      for (Index unit = 0; unit < padded_sums(weights.units); ++unit)
        *sums++ = unit < weights.units ? dot(row, matrix + unit * weights.depth, weights.depth) : 0;
    }
  }

  WINDROW_NOINLINE void update(const LstmUnits<Element, Sum, Carry>& units) const noexcept {
    constexpr Int16Sigmoid curves[]{Int16Sigmoid::make(false, 0x1p-12F, -12),
                                    Int16Sigmoid::make(true, 0x1p-12F, -12)};
    const Int16Sigmoid of_carry = Int16Sigmoid::make(true, carry_scale, carry_exponent);
    for (Index unit = 0; unit < units.width; ++unit) {
      std::int32_t gates[gate_count];
      for (Index gate = 0; gate < gate_count; ++gate) {
        const Index at = gate * units.width + unit;
        const std::int32_t sum =
            narrowed(wrapping_sum(units.sums[0][at], units.bias[at]), to_gate[0][gate]) +
            narrowed(units.sums[1][at], to_gate[1][gate]);
        gates[gate] = curves[gate == 2 ? 1 : 0].look_up(units.table, saturate<std::int16_t>(sum));
      }
      const std::int32_t carry =
          clamp(rescale(gates[1] * units.carry[unit], {1 << 30, -14}) +
                    rescale(gates[0] * gates[2], {1 << 30, -29 - carry_exponent}),
                clip.low, clip.high);
      units.carry[unit] = static_cast<Carry>(carry);
      units.hidden[unit] =
          saturate<Element>(rescale(gates[3] * of_carry.look_up(units.table, carry), to_hidden));
    }
  }

 private:
  static Sum dot(const Element* row, const Weight* weights, Index count) noexcept {
    constexpr Index run = 32;  // A fixed length, which compilers vectorise, and int32 can hold.
    Sum total = 0;
    Index at = 0;
    for (; count - at >= run; at += run) {
      std::int32_t part = 0;
      for (Index i = 0; i < run; ++i) part += row[at + i] * weights[at + i];
      total += part;
    }
    for (; at < count; ++at) total += Sum{row[at]} * weights[at];
    return total;
  }

  /// Rescales with a 16-bit mantissa and one rounding, for an exponent below 15. Wraps.
  static std::int32_t narrowed(Sum sum, Multiplier multiplier) noexcept {
    const auto mantissa = static_cast<std::uint64_t>(
        min_of<std::int32_t>(((multiplier.mantissa >> 15) + 1) >> 1, 32767));
    const int shift = 15 - multiplier.exponent;
    const auto product =
        static_cast<Sum>(static_cast<std::uint64_t>(sum) * mantissa + (1ULL << (shift - 1)));
    return static_cast<std::int32_t>(clamp<Sum>(product >> shift, -32768, 32767));
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
