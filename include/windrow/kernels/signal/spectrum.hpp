/// \file
/// From samples to the loudness in each band, in tflite-micro's integer arithmetic: all but the
/// transform in the middle. Operands are checked elsewhere.
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/core/bytes.hpp>
#include <windrow/core/status.hpp>

namespace windrow {

/// The bins whose energy is wanted. The others give 0.
struct EnergyDescriptor {
  std::int32_t begin = 0;
  std::int32_t end = 0;  ///< The bin to stop before.
};

namespace detail {

template <typename Unsigned>
constexpr int bits_in(Unsigned value) noexcept {
  return 8 * static_cast<int>(sizeof value) - std::countl_zero(value);
}

constexpr Status check_shift(std::int32_t shift) noexcept {
  if (shift >= 0 && shift < 32) return {};
  return Status{Error::OutOfRange, Subject::Shift}.expecting(31, shift);
}

inline void apply_window(const std::int16_t* samples, const std::int16_t* weights, Index count,
                         std::int32_t shift, std::int16_t* output) noexcept {
  for (Index i = 0; i < count; ++i)
    output[i] = static_cast<std::int16_t>(clamp(samples[i] * weights[i] >> shift, -32768, 32767));
}

/// Shifts the samples up as far as they fit, and gives by how much.
inline std::int32_t scale_up(const std::int16_t* samples, Index count,
                             std::int16_t* output) noexcept {
  unsigned any = 0;
  for (Index i = 0; i < count; ++i) any |= static_cast<unsigned>(magnitude<int>(samples[i]));
  const int shift = any == 0 ? 0 : max_of(15 - bits_in(any), 0);
  for (Index i = 0; i < count; ++i) output[i] = static_cast<std::int16_t>(samples[i] << shift);
  return shift;
}

constexpr Status check_energy(const EnergyDescriptor& wanted, Index bins) noexcept {
  if (wanted.end < 0 || wanted.end > bins)
    return Status{Error::OutOfRange, Subject::End}.expecting(bins, wanted.end);
  if (wanted.begin < 0 || wanted.begin > bins)
    return Status{Error::OutOfRange, Subject::Begin}.expecting(bins, wanted.begin);
  return {};
}

inline void find_energy(const std::int16_t* pairs, const EnergyDescriptor& wanted, Range bins,
                        std::uint32_t* output) noexcept {
  const auto square = [](int part) { return static_cast<std::uint32_t>(part * part); };
  for (Index i = bins.begin; i < bins.end; ++i)
    output[i] =
        i >= wanted.begin && i < wanted.end ? square(pairs[2 * i]) + square(pairs[2 * i + 1]) : 0;
}

constexpr Status check_band(Index start, Index weight_start, Index width, Index bins,
                            Index weights) noexcept {
  if (const Index least = min_of(min_of(start, weight_start), width); least < 0)
    return Status{Error::OutOfRange, Subject::Filter}.given(least);
  if (width > 0 && start + width > bins)
    return Status{Error::OutOfRange, Subject::Filter}.expecting(bins, start + width);
  if (width > 0 && weight_start + width > weights)
    return Status{Error::OutOfRange, Subject::Weights}.expecting(weights, weight_start + width);
  return {};
}

/// Triangular filters that overlap by half: each band ends one channel, and begins the next.
struct Bands {
  const std::int16_t* weights;
  const std::int16_t* unweights;
  const std::int16_t* starts;
  const std::int16_t* weight_starts;
  const std::int16_t* widths;
};

inline void sum_bands(const std::uint32_t* energy, const Bands& bands, Index channels,
                      std::uint64_t* output) noexcept {
  std::uint64_t begun = 0;
  for (Index band = 0; band <= channels; ++band) {
    std::uint64_t ended = std::exchange(begun, 0);
    for (Index i = 0; i < bands.widths[band]; ++i) {
      const std::int64_t bin = energy[bands.starts[band] + i];
      ended += static_cast<std::uint64_t>(bin * bands.weights[bands.weight_starts[band] + i]);
      begun += static_cast<std::uint64_t>(bin * bands.unweights[bands.weight_starts[band] + i]);
    }
    if (band > 0) output[band - 1] = ended;
  }
}

/// The nearest integer that half as many bits hold, found a bit at a time.
template <typename Unsigned>
constexpr std::uint32_t rounded_root(Unsigned rest) noexcept {
  Unsigned root = 0;
  for (Unsigned square = Unsigned{1} << ((bits_in(rest | 1) - 1) & ~1); square != 0; square >>= 2) {
    const bool fits = rest >= root + square;
    rest -= fits ? root + square : 0;
    root = (root >> 1) + (fits ? square : 0);
  }
  const bool rounds_up = rest > root && root < highest<Unsigned> >> 4 * sizeof(Unsigned);
  return static_cast<std::uint32_t>(root) + (rounds_up ? 1 : 0);
}

/// A shift outside [0, 31] leaves 0.
inline void find_roots(const std::uint64_t* input, std::int32_t shift, Range range,
                       std::uint32_t* output) noexcept {
  for (Index i = range.begin; i < range.end; ++i) {
    const std::uint32_t root = input[i] >> 32 == 0
                                   ? rounded_root(static_cast<std::uint32_t>(input[i]))
                                   : rounded_root(input[i]);
    output[i] = shift >= 0 && shift < 32 ? root >> shift : 0;
  }
}

}  // namespace detail
}  // namespace windrow
