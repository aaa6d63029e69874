/// \file
/// Fourier transforms whose length is a power of two, in float and in int16. They work in their
/// result, and need no scratch. int16 divides at each stage so that nothing overflows, and rounds
/// where KISS FFT 1.3.0 does, which is what tflite-micro's models were trained on.
#pragma once

#include <windrow/kernels/signal/twiddles.hpp>
#include <windrow/simd/isa.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Complex numbers are pairs of `T`, the real part first.
template <typename T>
class Fft {
  static constexpr bool is_fixed = std::is_integral_v<T>;
  using Part = std::conditional_t<is_fixed, std::int32_t, T>;

 public:
  using Number = Complex<Part>;

  /// `twiddles` are those for `length` points, and serve every shorter transform too.
  constexpr Fft(const T* twiddles, Index length) noexcept : twiddles_{twiddles}, length_{length} {}

  WINDROW_INLINE static Number at(const T* pairs, Index i) noexcept {
    return {pairs[2 * i], pairs[2 * i + 1]};
  }

  /// The transform of `count` numbers, which `input(i)` gives.
  void complex(const auto& input, Index count, T* output) const noexcept {
    // The factors are fours, and innermost a two if one is left over.
    const Index leaf = min_of<Index>(count, (count & 0x55555555) != 0 ? 4 : 2);
    const Index leaves = count / leaf;
    for (Index i = 0, source = 0; i < leaves; ++i, source = next_reversed(source, leaves))
      for (Index j = 0; j < leaf; ++j) put(output, i * leaf + j, input(source + j * leaves));
    combine(output, count, leaf);
  }

  /// Bins 0 to `length / 2` of `length` real numbers, of which those from `count` on are 0.
  void real(const T* input, Index count, Index length, T* output) const noexcept {
    const auto sample = [=](Index i) -> Part { return i < count ? input[i] : 0; };
    if (length == 1) return put(output, 0, {sample(0), 0});
    // Even and odd samples go in as the two parts of half as many numbers, and are then told apart.
    const Index half = length / 2;
    complex([=](Index i) { return Number{sample(2 * i), sample(2 * i + 1)}; }, half, output);
    const Number first = shrunk<2>(at(output, 0));
    put(output, 0, {first.real + first.imag, 0});
    put(output, half, {first.real - first.imag, 0});
    const Index step = length_ / length;
    for (Index k = 1; 2 * k <= half; ++k) {
      const Number a = shrunk<2>(at(output, k));
      const Number b = shrunk<2>(conjugate(at(output, half - k)));
      const Number turned = product(difference(a, b), at(twiddles_, (k + half / 2) * step));
      put(output, k, halved(sum(sum(a, b), turned)));
      put(output, half - k, halved(conjugate(difference(sum(a, b), turned))));
    }
  }

 private:
  WINDROW_INLINE static void put(T* pairs, Index i, Number value) noexcept {
    pairs[2 * i] = static_cast<T>(value.real);
    pairs[2 * i + 1] = static_cast<T>(value.imag);
  }

  WINDROW_INLINE static Number sum(Number a, Number b) noexcept {
    return {a.real + b.real, a.imag + b.imag};
  }
  WINDROW_INLINE static Number difference(Number a, Number b) noexcept {
    return {a.real - b.real, a.imag - b.imag};
  }
  WINDROW_INLINE static Number conjugate(Number a) noexcept { return {a.real, -a.imag}; }

  WINDROW_INLINE static Number product(Number a, Number b) noexcept {
    const Number exact{a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
    if constexpr (is_fixed)
      return {(exact.real + (1 << 14)) >> 15, (exact.imag + (1 << 14)) >> 15};
    else
      return exact;
  }

  WINDROW_INLINE static Number halved(Number a) noexcept {
    if constexpr (is_fixed)
      return {a.real >> 1, a.imag >> 1};
    else
      return {a.real / 2, a.imag / 2};
  }

  /// Makes room for a sum of so many terms.
  template <int terms>
  WINDROW_INLINE static Number shrunk(Number a) noexcept {
    if constexpr (is_fixed)
      return product(a, {32767 / terms, 0});
    else
      return a;
  }

  /// Counts up to `count`, a power of four, with the digits in reverse order.
  WINDROW_INLINE static Index next_reversed(Index number, Index count) noexcept {
    Index digit = count >> 2;
    for (; digit > 0 && (number & 3 * digit) == 3 * digit; digit >>= 2) number -= 3 * digit;
    return number + digit;
  }

  /// Joins transforms of one point into ever longer ones, the first time `leaf` at once.
  WINDROW_NOINLINE void combine(T* data, Index count, Index leaf) const noexcept {
    for (Index i = 0; leaf == 2 && i < count; i += 2) {
      const Number a = shrunk<2>(at(data, i));
      const Number b = product(shrunk<2>(at(data, i + 1)), at(twiddles_, 0));
      put(data, i, sum(a, b));
      put(data, i + 1, difference(a, b));
    }
    for (Index part = leaf == 2 ? 2 : 1; part < count; part *= 4) {
      const Index step = length_ / (4 * part);
      for (Index k = 0; k < part; ++k) {
        const Number once = at(twiddles_, k * step);
        const Number twice = at(twiddles_, 2 * k * step);
        const Number thrice = at(twiddles_, 3 * k * step);
        for (Index i = k; i < count; i += 4 * part) {
          const Number a = shrunk<4>(at(data, i));
          const Number b = product(shrunk<4>(at(data, i + part)), once);
          const Number c = product(shrunk<4>(at(data, i + 2 * part)), twice);
          const Number d = product(shrunk<4>(at(data, i + 3 * part)), thrice);
          const Number quarter_turn{b.imag - d.imag, d.real - b.real};
          put(data, i, sum(sum(a, c), sum(b, d)));
          put(data, i + part, sum(difference(a, c), quarter_turn));
          put(data, i + 2 * part, difference(sum(a, c), sum(b, d)));
          put(data, i + 3 * part, difference(difference(a, c), quarter_turn));
        }
      }
    }
  }

  const T* twiddles_;
  Index length_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
