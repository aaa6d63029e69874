/// \file
/// The roots of unity that a Fourier transform multiplies by. No product here feeds a sum, so the
/// compiler and the run time compute the same bits.
#pragma once

#include <windrow/core/status.hpp>
#include <windrow/core/strict_float.hpp>

namespace windrow::detail {

template <typename T>
struct Complex {
  T real;
  T imag;
};

/// `exp(-2 pi i * index / length)`, for an index in `[0, length)`.
constexpr Complex<double> root_of_unity(Index index, Index length) noexcept {
  // The series is summed within an eighth of a turn of the nearest axis.
  const Index quarters = (8 * index / length + 1) / 2;
  const double angle = static_cast<double>(4 * index - quarters * length) * 1.5707963267948966 /
                       static_cast<double>(length);
  double cosine = 1;
  double sine = angle;
  double term = angle;
  for (int n = 2; n < 16; n += 2) {
    cosine += term = -term * angle / n;
    sine += term = term * angle / (n + 1);
  }
  switch (quarters % 4) {
    case 0: return {cosine, -sine};
    case 1: return {-sine, -cosine};
    case 2: return {-cosine, sine};
    default: return {sine, cosine};
  }
}

/// That root as a transform of `T` keeps it: for int16, in 32767ths.
template <typename T>
constexpr Complex<T> twiddle(Index index, Index length) noexcept {
  const auto stored = [](double part) {
    if constexpr (std::is_floating_point_v<T>)
      return static_cast<T>(part);
    else
      return static_cast<T>(static_cast<std::int32_t>(as_rounded(32767 * part) + 32768.5) - 32768);
  };
  const Complex<double> root = root_of_unity(index, length);
  return {stored(root.real), stored(root.imag)};
}

/// How many twiddles the transforms of up to `length` points read: three quarters of a turn.
constexpr Index twiddle_count(Index length) noexcept { return length - length / 4; }

constexpr Status check_fft_length(Index length) noexcept {
  constexpr Index longest = 1 << 20;
  if (length > longest)
    return Status{Error::TooLarge, Subject::FftLength}.expecting(longest, length);
  if (length > 0 && (length & (length - 1)) == 0) return {};
  return Status{Error::NotPowerOfTwo, Subject::FftLength}.given(length);
}

}  // namespace windrow::detail
