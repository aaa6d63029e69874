/// \file
/// Quantised addition and subtraction with TensorFlow Lite's exact results, as an operator for the
/// element-wise engine.
///
/// TensorFlow Lite rescales each term and then their sum, rounding six times. For bytes, a single
/// weighted sum comes within a known distance of what it has before the last rounding. So the two
/// agree unless that estimate is close to a half, and only then is the long way taken.
#pragma once

#include <windrow/simd/weighted_sum.hpp>

namespace windrow::detail {

/// The last two apply TensorFlow Lite's rule for int16 when all three scales are powers of two.
enum class SumForm : std::uint8_t { Add, Subtract, AddPowerOfTwo, SubtractPowerOfTwo };

/// The exponent of a scale that TensorFlow Lite takes for a power of two, which is any within a
/// factor of 2^0.001 of one. Otherwise `lowest<std::int32_t>`.
constexpr std::int32_t near_power_of_two(float scale) noexcept {
  const Multiplier parts = split(static_cast<double>(scale));
  if (parts.mantissa <= 1074486343) return parts.exponent - 1;
  return parts.mantissa >= 2145995642 ? parts.exponent : lowest<std::int32_t>;
}

inline namespace WINDROW_ISA {

/// TensorFlow Lite's arithmetic, step by step.
template <typename T>
struct ExactSum {
  /// Fraction bits that a term is given before it is rescaled.
  static constexpr int headroom = sizeof(T) == 1 ? 20 : 15;

  // No exponent is positive.
  Multiplier a_scale;
  Multiplier b_scale;
  Multiplier out_scale;
  std::int32_t a_zero;
  std::int32_t b_zero;
  std::int32_t out_zero;
  std::int32_t b_sign;

  static constexpr std::int32_t shrink(std::int32_t value, Multiplier scale) noexcept {
    return rounding_shift(high_product(value, scale.mantissa), -scale.exponent);
  }

  WINDROW_INLINE static Ints shrink(Ints value, Multiplier scale) noexcept {
    return lane_rounding_shift(lane_high_product(value, splat(scale.mantissa)),
                               splat(-scale.exponent));
  }

  /// The stored result, not yet clamped.
  constexpr std::int32_t operator()(T a, T b) const noexcept {
    const std::int32_t left = shrink((a - a_zero) << headroom, a_scale);
    const std::int32_t right = shrink((b - b_zero) << headroom, b_scale);
    return wrapping_sum(shrink(left + b_sign * right, out_scale), out_zero);
  }

  WINDROW_INLINE Ints operator()(Ints a, Ints b) const noexcept {
    const Ints left = shrink((a - splat(a_zero)) << headroom, a_scale);
    const Ints right = shrink((b - splat(b_zero)) << headroom, b_scale);
    return shrink(b_sign < 0 ? left - right : left + right, out_scale) + splat(out_zero);
  }
};

/// The result plus a half, with 16 fraction bits. Its whole part is the result unless its fraction
/// is at most `doubt`.
struct SumEstimate {
  /// For scales such as 1 : 1 : 2 nothing is rounded before the end. Halves are then common, and
  /// they need only be sent away from zero.
  static constexpr std::int32_t no_doubt = -1;

  SumWeights weights;
  std::int32_t doubt;
  std::int32_t origin;  ///< The estimate of a real zero.

  /// `a_ratio` and `b_ratio` are the terms' scales over the result's; the zero points count from
  /// the middle of the type. `are_terms_exact` says that rescaling a term rounds nothing.
  static constexpr SumEstimate make(double a_ratio, double b_ratio, std::int32_t a_zero,
                                    std::int32_t b_zero, std::int32_t out_zero,
                                    bool are_terms_exact) noexcept {
    const std::int32_t origin = out_zero * 0x10000 + 0x8000;
    // Such a sum may not fit 32 bits, so everything is in doubt.
    if (a_ratio > 127 - magnitude(b_ratio)) return {{0, 0, 0}, 0xFFFF, origin};

    const auto a_fine = static_cast<std::int32_t>(a_ratio * 0x1p24);
    const auto b_fine = static_cast<std::int32_t>(b_ratio * 0x1p24);
    const bool is_exact = are_terms_exact && a_fine == a_ratio * 0x1p24 &&
                          b_fine == b_ratio * 0x1p24 && ((a_fine | b_fine) & 0xFFF) == 0;
    constexpr int dropped = 8 - extra_weight_bits;
    // In units of 2^-16. Cutting the ratios to 24 bits costs 2, and cutting them further half a
    // unit of each weight for each of 128 steps; the bias and the sum round down by 1 each.
    // TensorFlow Lite's own roundings come to under a quarter of the larger ratio.
    const std::int32_t error =
        is_exact ? 0 : 5 + (128 >> extra_weight_bits) + (max_of(a_fine, magnitude(b_fine)) >> 26);
    const auto weight = [](std::int32_t fine) { return (fine + (1 << (dropped - 1))) >> dropped; };
    const std::int64_t at_zero = std::int64_t{a_fine} * a_zero + std::int64_t{b_fine} * b_zero;
    return {
        {weight(a_fine), weight(b_fine), origin + error - static_cast<std::int32_t>(at_zero >> 8)},
        is_exact ? no_doubt : 2 * error,
        origin};
  }
};

/// For `int8_t`, `uint8_t` and `int16_t`.
template <typename T>
struct QuantizedSum {
  using Lhs = T;
  using Rhs = T;
  using Out = T;

  ExactSum<T> exact;
  SumEstimate estimate;  ///< For bytes only.
  Bounds<std::int32_t> bounds;

  /// Refuses what `check_quantization` does, and a result's scale so small that TensorFlow Lite
  /// aborts: 2^-19 of a term's, or 2^-14 for int16.
  static constexpr Result<QuantizedSum> make(Quantization a, Quantization b, Quantization out,
                                             Activation activation, SumForm form) noexcept {
    const Quantization operands[]{a, b, out};
    for (Index i = 0; i < 3; ++i) {
      Status status = check_quantization<T>(operands[i], i < 2 ? Subject::Input : Subject::Output);
      if (!status) return status.in_slot(i % 2);
    }
    const std::int32_t sign =
        form == SumForm::Subtract || form == SumForm::SubtractPowerOfTwo ? -1 : 1;
    const double a_scale = a.scale;
    const double b_scale = b.scale;
    const double out_scale = out.scale;
    const double common = 2 * max_of(a_scale, b_scale);
    QuantizedSum sum{.exact = {split(a_scale / common), split(b_scale / common),
                               split(common / out_scale / (1 << ExactSum<T>::headroom)),
                               a.zero_point, b.zero_point, out.zero_point, sign},
                     .estimate = {},
                     .bounds = quantized_bounds<T>(activation, out)};
    if (sum.exact.out_scale.exponent > 0) return Status{Error::BadScale, Subject::Output};

    if constexpr (sizeof(T) == 1) {
      const double steps = min_of(a_scale, b_scale) / common * (1 << ExactSum<T>::headroom);
      sum.estimate = SumEstimate::make(a_scale / out_scale, sign * b_scale / out_scale,
                                       a.zero_point - middle_of<T>, b.zero_point - middle_of<T>,
                                       out.zero_point, steps == static_cast<std::int32_t>(steps));
    } else if (form == SumForm::AddPowerOfTwo || form == SumForm::SubtractPowerOfTwo) {
      sum.use_shifts(near_power_of_two(a.scale), near_power_of_two(b.scale),
                     near_power_of_two(out.scale));
    }
    return sum;
  }

  constexpr T operator()(T a, T b) const noexcept {
    if constexpr (sizeof(T) == 1) {
      const std::int32_t sum = weighted_sum(a, b, estimate.weights);
      if (estimate.doubt == SumEstimate::no_doubt)
        return clamped((sum + ((sum - estimate.origin) >> 31)) >> 16);
      if ((sum & 0xFFFF) > estimate.doubt) [[likely]]
        return clamped(sum >> 16);
    }
    return clamped(exact(a, b));
  }

  static constexpr Index cost = sizeof(T) == 1 ? 8 : 40;  ///< For `run_split`.

  /// With one lane to a vector, the scalar form is all there is to say.
  static constexpr Index block = lanes<std::int32_t> == 1 ? 0
                                 : sizeof(T) == 1         ? WeightedSums::size
                                                          : lanes<std::int32_t>;

  WINDROW_INLINE void run_block(const T* a, const T* b, T* out) const noexcept {
    if constexpr (sizeof(T) == 1)
      if (try_estimates(a, b, out)) [[likely]]
        return;
#pragma GCC unroll 1
    for (Index i = 0; i < block; i += lanes<std::int32_t>) {
      const Ints sum = exact(load_widened(a + i), load_widened(b + i));
      store_narrowed(out + i, lane_clamp(sum, splat(bounds.low), splat(bounds.high)));
    }
  }

 private:
  [[nodiscard]] constexpr T clamped(std::int32_t value) const noexcept {
    // Saturating is one instruction on Cortex-M, and constant bounds then fold away.
    return clamp(saturate<T>(value), static_cast<T>(bounds.low), static_cast<T>(bounds.high));
  }

  WINDROW_INLINE bool try_estimates(const T* a, const T* b, T* out) const noexcept {
    auto sums = weighted_sums(a, b, estimate.weights);
    if (estimate.doubt == SumEstimate::no_doubt) {
#pragma GCC unroll 4
      for (Ints& sum : sums.part) sum = sum + ((sum - splat(estimate.origin)) >> 31);
    } else if (any_fraction_up_to(sums, estimate.doubt)) {
      return false;
    }
    store_whole_parts(out, sums, static_cast<T>(bounds.low), static_cast<T>(bounds.high));
    return true;
  }

  /// Where the rule for powers of two applies, each term is only shifted, by the difference of
  /// these exponents. The same steps do that with other constants.
  constexpr void use_shifts(std::int32_t a, std::int32_t b, std::int32_t out) noexcept {
    if (min_of(a, b) == lowest<std::int32_t> || max_of(a, b) != out) return;
    exact.a_scale = {1 << 30, max_of<std::int32_t>(a - out - 14, -31)};
    exact.b_scale = {1 << 30, max_of<std::int32_t>(b - out - 14, -31)};
    exact.out_scale = {highest<std::int32_t>, 0};
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
