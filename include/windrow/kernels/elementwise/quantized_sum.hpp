/// \file
/// Quantised addition and subtraction with TensorFlow Lite's exact results, as an operator for the
/// element-wise engine.
///
/// TensorFlow Lite rescales each term and then their sum, rounding six times. For bytes, a single
/// weighted sum comes within a known distance of what it has before the last rounding. So the two
/// agree unless that estimate is close to a half, and only then is the long way taken.
#pragma once

#include <windrow/kernels/elementwise/scale_ratios.hpp>
#include <windrow/simd/weighted_sum.hpp>

namespace windrow::detail {

/// The last two apply TensorFlow Lite's rule for int16 when all three scales are powers of two.
enum class SumForm : std::uint8_t { Add, Subtract, AddPowerOfTwo, SubtractPowerOfTwo };

/// A normal, positive float, exactly.
constexpr Multiplier parts_of(float scale) noexcept {
  const auto bits = __builtin_bit_cast(std::int32_t, scale);
  return {((bits & 0x7FFFFF) | 0x800000) << 7, (bits >> 23) - 126};
}

/// The exponent of a scale that TensorFlow Lite takes for a power of two, which is any within a
/// factor of 2^0.001 of one. Otherwise `lowest<std::int32_t>`.
constexpr std::int32_t near_power_of_two(float scale) noexcept {
  const Multiplier parts = parts_of(scale);
  if (parts.mantissa <= 1074486343) return parts.exponent - 1;
  return parts.mantissa >= 2145995642 ? parts.exponent : lowest<std::int32_t>;
}

inline namespace WINDROW_ISA {

/// TensorFlow Lite's arithmetic, step by step.
template <typename T>
struct ExactSum {
  /// Fraction bits that a term is given before it is rescaled.
  static constexpr int headroom = sizeof(T) == 1 ? 20 : 15;

  /// From here on every sum but 0 saturates.
  static constexpr std::int32_t largest_exponent = 8 * sizeof(T) + 1;

  // Only the last exponent may be positive.
  Multiplier a_scale;
  Multiplier b_scale;
  Multiplier out_scale;
  std::int32_t a_zero;
  std::int32_t b_zero;
  std::int32_t out_zero;
  std::int32_t b_sign;

  static constexpr std::int32_t shrink(std::int32_t value, Multiplier scale) noexcept {
    if (scale.exponent > 0) [[unlikely]] {
      value = sizeof(T) == 1 ? saturate<std::int16_t>(value)
                             : clamp(value, -held_limit(scale), held_limit(scale));
      value <<= std::exchange(scale.exponent, 0);
    }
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
    const Ints sum = b_sign < 0 ? left - right : left + right;
    if (out_scale.exponent > 0) [[unlikely]]
      return lane_rescale_held(sum, out_scale) + splat(out_zero);
    return shrink(sum, out_scale) + splat(out_zero);
  }
};

/// The result plus a half, with 16 fraction bits. Its whole part is the result unless its fraction
/// is at most `doubt`.
struct SumEstimate {
  /// For scales such as 1 : 1 : 2, whose gains are multiples of 2^-8, nothing is rounded before
  /// the end. Halves are then common, and they need only be sent away from zero.
  static constexpr std::int32_t no_doubt = -1;

  SumWeights weights;
  std::int32_t doubt;
  std::int32_t origin;  ///< The estimate of a real zero.

  /// What one step of a term adds to the result, with 24 fraction bits, rounded.
  static constexpr std::int64_t gain(Multiplier term, Multiplier out) noexcept {
    const std::int32_t shift = min_of<std::int32_t>(17 - term.exponent - out.exponent, 63);
    return ((std::int64_t{term.mantissa} * out.mantissa >> shift) + 1) >> 1;
  }

  /// Whether rescaling the term rounds nothing, and its gain is a multiple of 2^-8.
  static constexpr bool is_simple(Multiplier term, Multiplier out) noexcept {
    const int spare = std::countr_zero(static_cast<std::uint32_t>(term.mantissa)) + term.exponent;
    return spare >= 11 &&
           spare + std::countr_zero(static_cast<std::uint32_t>(out.mantissa)) + out.exponent >= 34;
  }

  template <typename T>
  static constexpr SumEstimate make(const ExactSum<T>& exact) noexcept {
    const std::int32_t origin = exact.out_zero * 0x10000 + 0x8000;
    const std::int64_t a_gain = gain(exact.a_scale, exact.out_scale);
    const std::int64_t b_gain = gain(exact.b_scale, exact.out_scale);
    // Such a sum may not fit 32 bits, so everything is in doubt.
    if (a_gain + b_gain > 127 << 24) return {{0, 0, 0}, 0xFFFF, origin};

    const auto a = static_cast<std::int32_t>(a_gain);
    const auto b = static_cast<std::int32_t>(b_gain);
    const bool is_exact =
        is_simple(exact.a_scale, exact.out_scale) && is_simple(exact.b_scale, exact.out_scale);
    // In units of 2^-16. Rounding the gains to 24 bits costs 1, and rounding them again to make
    // the weights costs half a bit for each of 128 steps of each. The bias rounds up and the sum
    // down, which costs 1. TensorFlow Lite's own roundings stay under a quarter of the larger gain.
    const std::int32_t error =
        is_exact ? 0 : 2 + (128 >> extra_weight_bits) + (max_of(a, b) >> 26) + 1;
    constexpr int dropped = 8 - extra_weight_bits;
    const auto weight = [](std::int32_t fine) { return (fine + (1 << (dropped - 1))) >> dropped; };
    const std::int64_t at_zero = std::int64_t{a} *
                                 (exact.a_zero - middle_of<T>)+std::int64_t{exact.b_sign * b} *
                                 (exact.b_zero - middle_of<T>);
    const std::int32_t bias = origin + error - static_cast<std::int32_t>(at_zero >> 8);
    return {{weight(a), exact.b_sign * weight(b), bias}, is_exact ? no_doubt : 2 * error, origin};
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

  /// Refuses what `check_quantization` does.
  static constexpr Result<QuantizedSum> make(Quantization a, Quantization b, Quantization out,
                                             Activation activation, SumForm form) noexcept {
    const Quantization operands[]{a, b, out};
    for (Index i = 0; i < 3; ++i) {
      Status status = check_quantization<T>(operands[i], i < 2 ? Subject::Input : Subject::Output);
      if (!status) return status.in_slot(i % 2);
    }
    const std::int32_t sign =
        form == SumForm::Subtract || form == SumForm::SubtractPowerOfTwo ? -1 : 1;
    const float larger = max_of(a.scale, b.scale);
    constexpr float unit = 2.0F / (1 << ExactSum<T>::headroom);
    QuantizedSum sum{
        .exact = {split_quotient(a.scale, 0.5F, larger), split_quotient(b.scale, 0.5F, larger),
                  split_quotient(larger, unit, out.scale), a.zero_point, b.zero_point,
                  out.zero_point, sign},
        .estimate = {},
        .bounds = quantized_bounds<T>(activation, out)};
    sum.exact.out_scale.exponent =
        min_of(sum.exact.out_scale.exponent, ExactSum<T>::largest_exponent);

    if constexpr (sizeof(T) == 1) {
      sum.estimate = SumEstimate::make(sum.exact);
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
    if constexpr (sizeof(T) > 1) {
      run_exactly(a, b, out);
    } else if (!try_estimates(a, b, out)) [[unlikely]] {
      // A compiled model links the code for a positive exponent only if it has one.
      if (__builtin_constant_p(exact.out_scale.exponent) && exact.out_scale.exponent <= 0)
        return settle_doubt<false>(*this, a, b, out);
      settle_doubt<true>(*this, a, b, out);
    }
  }

  template <typename Use>
  WINDROW_INLINE void specialize(const Use& use) const noexcept {
    // The two calls read alike, but in each the compiler knows which way `try_estimates` goes.
    if (sizeof(T) == 1 && estimate.doubt == SumEstimate::no_doubt) return use(*this);
    use(*this);
  }

 private:
  WINDROW_INLINE void run_exactly(const T* a, const T* b, T* out) const noexcept {
    const Ints sum = exact(load_widened(a), load_widened(b));
    store_narrowed(out, lane_clamp(sum, splat(bounds.low), splat(bounds.high)));
  }

  /// Out of line and on a copy, so that the usual case keeps its constants in registers.
  template <bool may_magnify>
  WINDROW_NOINLINE static void settle_doubt(QuantizedSum sum, const T* a, const T* b,
                                            T* out) noexcept {
    if (!may_magnify && sum.exact.out_scale.exponent > 0) __builtin_unreachable();
#pragma GCC unroll 1
    for (Index i = 0; i < block; i += lanes<std::int32_t>) sum.run_exactly(a + i, b + i, out + i);
  }

  [[nodiscard]] constexpr T clamped(std::int32_t value) const noexcept {
    // Saturating is one instruction on Cortex-M, and constant bounds then fold away.
    return clamp(saturate<T>(value), static_cast<T>(bounds.low), static_cast<T>(bounds.high));
  }

  WINDROW_INLINE bool try_estimates(const T* a, const T* b, T* out) const noexcept {
    const auto low = static_cast<T>(bounds.low);
    const auto high = static_cast<T>(bounds.high);
    if (estimate.doubt == SumEstimate::no_doubt) {
      auto sums = weighted_sums<Weights::Short>(a, b, estimate.weights);
#pragma GCC unroll 4
      for (Ints& sum : sums.part) sum = sum + ((sum - splat(estimate.origin)) >> 31);
      store_whole_parts(out, sums, low, high);
      return true;
    }
    auto sums = weighted_sums<Weights::Long>(a, b, estimate.weights);
    if (any_fraction_up_to(sums, estimate.doubt)) [[unlikely]] {
      if constexpr (!is_application_core) return false;
        // Large gains bring more doubt, but mostly to sums that are clamped either way.
#pragma GCC unroll 4
      for (Ints& sum : sums.part)
        sum = lane_clamp(sum, splat(bounds.low << 16 | 0xFFFF), splat(bounds.high << 16 | 0xFFFF));
      if (any_fraction_up_to(sums, estimate.doubt)) return false;
    }
    store_whole_parts(out, sums, low, high);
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
