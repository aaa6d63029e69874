/// \file
/// From the loudness in each band to features, in tflite-micro's integer arithmetic: noise is taken
/// off, the gain follows what noise there is, and a logarithm ends it.
#pragma once

#include <windrow/core/exponential.hpp>
#include <windrow/core/fixed_point.hpp>
#include <windrow/kernels/signal/spectrum.hpp>

namespace windrow {

/// How each channel's noise is estimated and taken off. Shares have `fraction_bits` bits.
struct SpectralSubtractionDescriptor {
  std::uint32_t smoothing = 0;  ///< The signal's share in the new estimate of an even channel,
  std::uint32_t one_minus_smoothing = 0;  ///< and the old estimate's.
  std::uint32_t alternate_smoothing = 0;  ///< The same two, for an odd channel.
  std::uint32_t alternate_one_minus_smoothing = 0;
  std::uint32_t min_signal_remaining = 0;  ///< The share of the signal that is always left.
  std::int32_t fraction_bits = 14;
  std::int32_t smoothing_bits = 0;  ///< How many more bits the estimate has than the signal.
  std::int32_t clamping = 0;        ///< If not 0, the estimate is held to the signal.
};

/// The result is `output_scale * ln(x << correction_bits)`.
struct FilterBankLogDescriptor {
  std::int32_t correction_bits = 0;
  std::uint32_t output_scale = 1;
};

namespace detail {

constexpr Status check_subtraction(const SpectralSubtractionDescriptor& how) noexcept {
  WINDROW_TRY(check_shift(how.fraction_bits));
  return check_shift(how.smoothing_bits);
}

inline void subtract_noise(const std::uint32_t* input, const SpectralSubtractionDescriptor& how,
                           Range channels, std::uint32_t* noise, std::uint32_t* output) noexcept {
  const auto whole = [&](std::uint64_t shares) {
    return static_cast<std::uint32_t>(shares >> how.fraction_bits);
  };
  for (Index i = channels.begin; i < channels.end; ++i) {
    const std::uint64_t fresh = i % 2 == 0 ? how.smoothing : how.alternate_smoothing;
    const std::uint64_t old =
        i % 2 == 0 ? how.one_minus_smoothing : how.alternate_one_minus_smoothing;
    const std::uint32_t signal = input[i] << how.smoothing_bits;
    const std::uint32_t estimate = whole(signal * fresh + noise[i] * old);
    const std::uint32_t held = min_of(estimate, signal);
    noise[i] = how.clamping != 0 ? held : estimate;
    output[i] = max_of((signal - held) >> how.smoothing_bits,
                       whole(std::uint64_t{input[i]} * how.min_signal_remaining));
  }
}

/// The gains for 0, 1 and 2, and then a parabola for each octave of the noise, four entries apart.
inline constexpr Index pcan_table_size = 125;

inline std::int64_t pcan_gain(std::uint32_t noise, const std::int16_t* table) noexcept {
  if (noise <= 2) return table[noise];
  const int octave = bits_in(noise);
  const auto fraction = static_cast<std::int32_t>(noise << (32 - octave) >> 21 & 1023);
  const std::int16_t* const term = table + 4 * octave - 6;
  const std::int64_t slope = (term[2] * fraction >> 5) + 32 * term[1];
  return term[0] + ((slope * fraction + (1 << 14)) >> 15);
}

inline void apply_pcan(const std::uint32_t* input, const std::uint32_t* noise,
                       const std::int16_t* table, std::int32_t shift, Range channels,
                       std::uint32_t* output) noexcept {
  for (Index i = channels.begin; i < channels.end; ++i) {
    const auto ratio = static_cast<std::uint32_t>(input[i] * pcan_gain(noise[i], table) >> shift);
    output[i] = ratio < 8192 ? ratio * ratio >> 20 : (ratio >> 6) - 64;
  }
}

/// How far log2(1 + x) lies above x, in 65536ths, for x in 128ths.
struct LogCorrections {
  std::uint16_t at[129]{};

  consteval LogCorrections() noexcept {
    for (int i = 0; i <= 128; ++i) {
      const double ratio = i / (256.0 + i);  // ln(1 + x) is twice atanh of this.
      double sum = 0;
      for (int n = 19; n > 0; n -= 2) sum = sum * ratio * ratio + 1.0 / n;
      at[i] = static_cast<std::uint16_t>(
          nearest(static_cast<float>(65536 * (2 * ratio * sum / ln2 - i / 128.0))));
    }
  }
};

inline constexpr LogCorrections log_corrections;

inline void find_logarithms(const std::uint32_t* input, const FilterBankLogDescriptor& how,
                            Range channels, std::int16_t* output) noexcept {
  for (Index i = channels.begin; i < channels.end; ++i) {
    const std::uint32_t value = max_of<std::uint32_t>(input[i] << how.correction_bits, 1);
    const int octave = bits_in(value) - 1;
    const auto fraction = static_cast<std::int32_t>(value << (31 - octave) >> 15 & 0xFFFF);
    const std::uint16_t* const ends = log_corrections.at + (fraction >> 9);
    // tflite-micro leaves out a factor of 128 in the last term, and its models expect that.
    const std::int64_t binary =
        65536 * octave + fraction + ends[0] + ((ends[1] - ends[0]) * (fraction & 511) >> 16);
    const std::int64_t natural = (45426 * binary + 32768) >> 16;
    output[i] = static_cast<std::int16_t>(
        min_of<std::int64_t>((how.output_scale * natural + 32768) >> 16, 32767));
  }
}

}  // namespace detail
}  // namespace windrow
