/// \file
/// The stages of an audio front end, from 16-bit samples to features, in the order in which they
/// are chained. Integer results equal those of tflite-micro's signal library. A result may lie on
/// an input of its own type, except that of `rfft`.
#pragma once

#include <windrow/kernels/signal/fft.hpp>
#include <windrow/kernels/signal/loudness.hpp>

namespace windrow {

namespace detail {

/// Refuses an operand that has not `wanted` elements.
constexpr Status expect_size(Subject subject, const auto& operand, std::size_t wanted) noexcept {
  if (operand.size() == wanted) return {};
  return Status{Error::ElementCountMismatch, subject}.expecting(wanted, operand.size());
}

template <typename T, Index length>
inline constexpr auto twiddle_table = [] {
  struct {
    T parts[static_cast<std::size_t>(2 * twiddle_count(length))];
  } table{};
  for (Index i = 0; i < twiddle_count(length); ++i) {
    const Complex<T> root = twiddle<T>(i, length);
    table.parts[2 * i] = root.real;
    table.parts[2 * i + 1] = root.imag;
  }
  return table;
}();

inline namespace WINDROW_ISA {

template <Index length, typename T>
Status rfft(std::span<const T> samples, std::span<T> bins) noexcept {
  static_assert(length >= 2 && length <= 4096 && (length & (length - 1)) == 0,
                "the length of a transform is a power of two, from 2 to 4096");
  if (std::ssize(samples) > length)
    return Status{Error::TooLarge, Subject::Input}.expecting(length, samples.size());
  WINDROW_TRY(expect_size(Subject::Output, bins, length + 2));
  const auto address = [](const T* at) { return reinterpret_cast<std::uintptr_t>(at); };
  if (address(samples.data()) < address(bins.data() + bins.size()) &&
      address(bins.data()) < address(samples.data() + samples.size()))
    return Status{Error::Overlap, Subject::Input};
  Fft<T>{twiddle_table<T, length>.parts, length}.real(samples.data(), std::ssize(samples), length,
                                                      bins.data());
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace detail

namespace audio {

/// Triangular filters that overlap by half. Band `i` takes `widths[i]` bins from `starts[i]` on,
/// and as many weights from `weight_starts[i]` on. Under `weights` it ends channel `i - 1`, and
/// under `unweights` it begins channel `i`. So there is one band more than there are channels.
struct FilterBank {
  std::span<const std::int16_t> weights;
  std::span<const std::int16_t> unweights;
  std::span<const std::int16_t> starts;
  std::span<const std::int16_t> weight_starts;
  std::span<const std::int16_t> widths;
};

inline namespace WINDROW_ISA {

/// `(samples * weights) >> shift`, saturated.
inline Status window(std::span<const std::int16_t> samples, std::span<const std::int16_t> weights,
                     std::int32_t shift, std::span<std::int16_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Weights, weights, samples.size()));
  WINDROW_TRY(detail::expect_size(Subject::Output, output, samples.size()));
  WINDROW_TRY(detail::check_shift(shift));
  detail::apply_window(samples.data(), weights.data(), std::ssize(samples), shift, output.data());
  return {};
}

/// Shifts the samples up as far as they fit, and gives the shift, for `square_root` to undo.
inline Result<std::int32_t> auto_scale(std::span<const std::int16_t> samples,
                                       std::span<std::int16_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Output, output, samples.size()));
  return detail::scale_up(samples.data(), std::ssize(samples), output.data());
}

/// The Fourier transform of the samples, padded with zeros to `length`: bins 0 to `length / 2`, as
/// pairs of a real and an imaginary part.
template <Index length>
Status rfft(std::span<const float> samples, std::span<float> bins) noexcept {
  return detail::rfft<length>(samples, bins);
}

/// The same, divided by `length`.
template <Index length>
Status rfft(std::span<const std::int16_t> samples, std::span<std::int16_t> bins) noexcept {
  return detail::rfft<length>(samples, bins);
}

/// The sum of the squares of each pair.
inline Status energy(std::span<const std::int16_t> bins, const EnergyDescriptor& wanted,
                     std::span<std::uint32_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Input, bins, 2 * output.size()));
  WINDROW_TRY(detail::check_energy(wanted, std::ssize(output)));
  detail::find_energy(bins.data(), wanted, {0, std::ssize(output)}, output.data());
  return {};
}

/// The weighted energy in each channel.
inline Status filter_bank(std::span<const std::uint32_t> energies, const FilterBank& bank,
                          std::span<std::uint64_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Weights, bank.unweights, bank.weights.size()));
  for (const auto& list : {bank.starts, bank.weight_starts, bank.widths})
    WINDROW_TRY(detail::expect_size(Subject::Filter, list, output.size() + 1));
  for (std::size_t i = 0; i <= output.size(); ++i)
    WINDROW_TRY(detail::check_band(bank.starts[i], bank.weight_starts[i], bank.widths[i],
                                   std::ssize(energies), std::ssize(bank.weights)));
  detail::sum_bands(energies.data(),
                    {bank.weights.data(), bank.unweights.data(), bank.starts.data(),
                     bank.weight_starts.data(), bank.widths.data()},
                    std::ssize(output), output.data());
  return {};
}

/// The integer nearest to each square root, shifted down.
inline Status square_root(std::span<const std::uint64_t> input, std::int32_t shift,
                          std::span<std::uint32_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Output, output, input.size()));
  WINDROW_TRY(detail::check_shift(shift));
  detail::find_roots(input.data(), shift, {0, std::ssize(input)}, output.data());
  return {};
}

/// Updates each channel's `noise`, which a stream starts at 0, and takes it off the input.
inline Status spectral_subtraction(std::span<const std::uint32_t> input,
                                   const SpectralSubtractionDescriptor& how,
                                   std::span<std::uint32_t> noise,
                                   std::span<std::uint32_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Variable, noise, input.size()));
  WINDROW_TRY(detail::expect_size(Subject::Output, output, input.size()));
  WINDROW_TRY(detail::check_subtraction(how));
  detail::subtract_noise(input.data(), how, {0, std::ssize(input)}, noise.data(), output.data());
  return {};
}

/// Per-channel amplitude normalisation: the input, times the gain that a table of 125 entries gives
/// for its noise, shifted down and compressed.
inline Status pcan(std::span<const std::uint32_t> input, std::span<const std::uint32_t> noise,
                   std::span<const std::int16_t> gains, std::int32_t shift,
                   std::span<std::uint32_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Variable, noise, input.size()));
  WINDROW_TRY(detail::expect_size(Subject::Weights, gains, detail::pcan_table_size));
  WINDROW_TRY(detail::expect_size(Subject::Output, output, input.size()));
  WINDROW_TRY(detail::check_shift(shift));
  detail::apply_pcan(input.data(), noise.data(), gains.data(), shift, {0, std::ssize(input)},
                     output.data());
  return {};
}

/// A scaled natural logarithm, held to 32767. That of 0 is 0.
inline Status logarithm(std::span<const std::uint32_t> input, const FilterBankLogDescriptor& how,
                        std::span<std::int16_t> output) noexcept {
  WINDROW_TRY(detail::expect_size(Subject::Output, output, input.size()));
  WINDROW_TRY(detail::check_shift(how.correction_bits));
  detail::find_logarithms(input.data(), how, {0, std::ssize(input)}, output.data());
  return {};
}

}  // namespace WINDROW_ISA
}  // namespace audio
}  // namespace windrow
