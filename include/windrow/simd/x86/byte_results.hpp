/// \file
/// Saturating packs of four vectors to one, and AVX-512's exact rescaling in floats.
#pragma once

#include <windrow/simd/pieces.hpp>

#ifdef WINDROW_SIMD_X86

namespace windrow::detail {
inline namespace WINDROW_ISA {

#if WINDROW_SIMD_X86 == 512

/// With a right shift `s >= 1` and `u = 2^-(30 + s)`, the two roundings of `rescale` come to
/// `(floor(sum * mantissa * u + copysign(2^-s, sum)) + 1) >> 1`. This gives the floor, in floats
/// that round down, and `ByteResults` does the rest.
///
/// The mantissa is split into a multiple of 128 and a rest within 64. For `|sum| <= 2^24`, the
/// rest's term is rounded to a grid on which both the other term and the integers lie, so the floor
/// is exact. With `s <= 15`, any larger sum saturates.
class QuickRescaler {
 public:
  static constexpr Index words = 3;

  static constexpr bool prepare(Multiplier multiplier, Bounds<std::int32_t> results,
                                const auto& sums, std::int32_t* out) noexcept {
    const std::int32_t shift = multiplier.mantissa != 0 ? -multiplier.exponent : 1;
    if (shift < 1) return false;
    if (shift > 15) {
      const Bounds<std::int64_t> reach = sums();
      if (reach.low < -(1 << 24) || reach.high > 1 << 24)
        return prepare_constant(multiplier, results, reach, out);
    }
    const std::int32_t rest = (multiplier.mantissa & 63) - (multiplier.mantissa & 64);
    out[0] = float_bits(std::int64_t{multiplier.mantissa} - rest, -30 - shift);
    out[1] = float_bits(rest, -30 - shift);
    out[2] = float_bits(1, -shift);
    return true;
  }

  WINDROW_INLINE explicit QuickRescaler(const std::int32_t* constants) noexcept
      : coarse_{_mm512_loadu_ps(constants)},
        fine_{_mm512_loadu_ps(constants + 16)},
        nudge_{_mm512_loadu_si512(constants + 32)} {}

  // Without optimisation these intrinsics are GCC's macros, which pass -1 as a mask.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
  WINDROW_INLINE Ints operator()(Ints sums) const noexcept {
    constexpr int down = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
    constexpr int a_and_b_or_c = 0xEA;
    const __m512 real = _mm512_cvtepi32_ps(sums);
    const __m512 nudge = _mm512_castsi512_ps(_mm512_ternarylogic_epi32(
        sums, _mm512_set1_epi32(lowest<std::int32_t>), nudge_, a_and_b_or_c));
    const __m512 fine_part = _mm512_fmadd_round_ps(real, fine_, nudge, down);
    const __m512 twice = _mm512_fmadd_round_ps(real, coarse_, fine_part, down);
    return _mm512_cvt_roundps_epi32(twice, down);
  }
#pragma GCC diagnostic pop

  WINDROW_INLINE static Ints from_exact(Ints results) noexcept {
    return lane_clamp(results, Ints(-256), Ints(256)) << 1;
  }

 private:
  /// Of `whole * 2^exponent`, which a float holds exactly.
  static constexpr std::int32_t float_bits(std::int64_t whole, std::int32_t exponent) noexcept {
    if (whole == 0) return 0;
    return __builtin_bit_cast(std::int32_t, static_cast<float>(whole)) + exponent * (1 << 23);
  }

  /// A dead channel has a tiny scale and a huge bias, and gives one result, of its sums' sign.
  static constexpr bool prepare_constant(Multiplier multiplier, Bounds<std::int32_t> results,
                                         Bounds<std::int64_t> sums, std::int32_t* out) noexcept {
    if (sums.low < lowest<std::int32_t> || sums.high > highest<std::int32_t>) return false;
    const auto result = [&](std::int64_t sum) {
      return clamp(rescale(static_cast<std::int32_t>(sum), multiplier), results.low, results.high);
    };
    out[0] = out[1] = 0;
    out[2] = float_bits(magnitude(result(sums.low)), 1);
    return result(sums.low) == result(sums.high);
  }

  __m512 coarse_;
  __m512 fine_;
  __m512i nudge_;
};

#endif

class ByteResults {
 public:
  WINDROW_INLINE ByteResults(std::int32_t zero_point, std::int32_t low, std::int32_t high) noexcept
      : offset_{splat(static_cast<std::int16_t>(halves ? 2 * zero_point + 1 : zero_point))},
        low_{splat(static_cast<Bound>(low))},
        high_{splat(static_cast<Bound>(high))} {}

  [[nodiscard]] WINDROW_INLINE ByteVector narrow(Ints a, Ints b, Ints c, Ints d) const noexcept {
    const Vector<std::int8_t> bytes = WINDROW_MM(packs_epi16)(halfwords(a, b), halfwords(c, d));
    return as_bytes(clamped(bytes));
  }

  WINDROW_INLINE static ByteVector in_order(ByteVector narrowed) noexcept {
#if WINDROW_SIMD_X86 == 512
    const __m512i order = _mm512_set_epi32(15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0);
    return as_bytes(Ints{_mm512_permutexvar_epi32(order, as_lanes<std::int32_t>(narrowed))});
#elif WINDROW_SIMD_X86 == 256
    const __m256i order = _mm256_set_epi32(7, 3, 6, 2, 5, 1, 4, 0);
    return as_bytes(Ints{_mm256_permutevar8x32_epi32(as_lanes<std::int32_t>(narrowed), order)});
#else
    return narrowed;
#endif
  }

 private:
  static constexpr bool halves = WINDROW_SIMD_X86 == 512;  // See `QuickRescaler`.

#ifdef WINDROW_SIMD_SSE4
  using Bound = std::int8_t;
#else
  using Bound = std::int16_t;  // SSE2 has no minimum of signed bytes.
#endif

  /// Clamps at the width that the bounds have.
  template <typename T>
  [[nodiscard]] WINDROW_INLINE Vector<T> clamped(Vector<T> value) const noexcept {
    if constexpr (std::is_same_v<T, Bound>)
      return lane_clamp(value, low_, high_);
    else
      return value;
  }

  [[nodiscard]] WINDROW_INLINE Vector<std::int16_t> halfwords(Ints a, Ints b) const noexcept {
    const auto sum = WINDROW_MM(adds_epi16)(WINDROW_MM(packs_epi32)(a, b), offset_);
    return clamped<std::int16_t>(halves ? WINDROW_MM(srai_epi16)(sum, 1) : sum);
  }

  Vector<std::int16_t> offset_;
  Vector<Bound> low_;
  Vector<Bound> high_;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
