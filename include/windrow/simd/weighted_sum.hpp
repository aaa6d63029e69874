/// \file
/// `a * weight_a + b * weight_b + bias` for a block of bytes, with 16 fraction bits. Unsigned
/// bytes count from their middle, 128.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Fraction bits of a weight beyond those of the sum, where the back end can afford them.
inline constexpr int extra_weight_bits = is_application_core ? 7 : 0;

/// The weights have `16 + extra_weight_bits` fraction bits and are at most 127 in magnitude. The
/// bias has 16. The sum must fit 32 bits, and it is rounded down.
struct SumWeights {
  std::int32_t a;
  std::int32_t b;
  std::int32_t bias;
};

/// `Short` promises that both weights are multiples of 2^-8, which halves the multiplications.
enum class Weights : std::uint8_t { Short, Long };

/// The stored value that counts as zero.
template <typename T>
inline constexpr std::int32_t middle_of = std::is_signed_v<T> ? 0 : 128;

template <typename T>
constexpr std::int32_t weighted_sum(T a, T b, SumWeights weights) noexcept {
  using Wide = std::conditional_t<(extra_weight_bits > 0), std::int64_t, std::int32_t>;
  const Wide sum = Wide{a - middle_of<T>} * weights.a + Wide{b - middle_of<T>} * weights.b;
  return static_cast<std::int32_t>(sum >> extra_weight_bits) + weights.bias;
}

/// The sums of one block, in an order that only this file knows.
struct WeightedSums {
  static constexpr Index parts = is_application_core ? 4 : 1;
  static constexpr Index size = parts * lanes<std::int32_t>;
  Ints part[parts];
};

#if defined(WINDROW_SIMD_X86)

template <Weights length, typename T>
WINDROW_INLINE WeightedSums weighted_sums(const T* a, const T* b, SumWeights weights) noexcept {
  // Each 32-bit lane gets an element of `a` and of `b`, as the high bytes of its halves. One
  // multiply-add takes the upper 16 bits of both weights, and another the lower 15.
  const auto pair = [](std::int32_t low, std::int32_t high) {
    return splat<std::int32_t>((low & 0xFFFF) | high << 16);
  };
  const Ints upper = pair(weights.a >> 15, weights.b >> 15);
  const Ints lower = pair(weights.a & 0x7FFF, weights.b & 0x7FFF);
  const auto weigh = [&](Ints pairs) {
    const Ints sum = Ints(WINDROW_MM(madd_epi16)(pairs, upper)) + splat(weights.bias);
    if constexpr (length == Weights::Short) return sum;
    return sum + Ints(WINDROW_MM(srai_epi32)(WINDROW_MM(madd_epi16)(pairs, lower), 15));
  };
  const Vector<T> middle = splat<T>(middle_of<T>);
  const Vector<T> left = load_vector(a) ^ middle;
  const Vector<T> right = load_vector(b) ^ middle;
  const Ints first = WINDROW_MM(unpacklo_epi16)(left, right);
  const Ints second = WINDROW_MM(unpackhi_epi16)(left, right);
  const Ints high_bytes = pair(0xFF00, 0xFF00);
  return {{weigh(WINDROW_MM(slli_epi16)(first, 8)), weigh(first & high_bytes),
           weigh(WINDROW_MM(slli_epi16)(second, 8)), weigh(second & high_bytes)}};
}

/// Whether the 16 fraction bits of any sum are at most `limit`.
WINDROW_INLINE bool any_fraction_up_to(const WeightedSums& sums, std::int32_t limit) noexcept {
  const auto lesser = [](Ints a, Ints b) -> Ints {
#ifdef __SSE4_1__
    return WINDROW_MM(min_epu16)(a, b);
#else
    return _mm_sub_epi16(a, _mm_subs_epu16(a, b));
#endif
  };
  const Ints least = lesser(lesser(sums.part[0], sums.part[1]), lesser(sums.part[2], sums.part[3]));
#if WINDROW_SIMD_X86 == 512
  return _mm512_mask_cmple_epu16_mask(0x55555555, least, splat(limit)) != 0;
#else
  const auto reached = WINDROW_MM(cmpeq_epi16)(lesser(least, splat(limit)), least);
  return (WINDROW_MM(movemask_epi8)(reached) & 0x11111111) != 0;
#endif
}

/// Stores the whole part of each sum, clamped.
template <typename T>
WINDROW_INLINE void store_whole_parts(T* to, const WeightedSums& sums, T low, T high) noexcept {
  // The parts hold the even and the odd elements by turns.
  const auto wholes = [](Ints even, Ints odd) -> Ints {
    const Ints lowered = WINDROW_MM(srli_epi32)(even, 16);
#if defined(__SSE4_1__) && WINDROW_SIMD_X86 < 512
    return WINDROW_MM(blend_epi16)(lowered, odd, 0xAA);
#else
    return lowered | (odd & splat(~0xFFFF));
#endif
  };
  const Ints first = wholes(sums.part[0], sums.part[1]);
  const Ints second = wholes(sums.part[2], sums.part[3]);
  const Vector<T> bytes = std::is_signed_v<T> ? WINDROW_MM(packs_epi16)(first, second)
                                              : WINDROW_MM(packus_epi16)(first, second);
  store_vector(to, lane_clamp(bytes, splat(low), splat(high)));
}

#elif defined(WINDROW_SIMD_NEON)

template <Weights length, typename T>
WINDROW_INLINE WeightedSums weighted_sums(const T* a, const T* b, SumWeights weights) noexcept {
  const auto centred = [](const T* from) -> int8x16_t {
    return lane_bit_cast<std::int8_t>(load_vector(from) ^ splat<T>(middle_of<T>));
  };
  // The upper 16 bits of both weights in one chain of multiply-adds, the lower 15 in another.
  const auto weigh = [&](int16x4_t left, int16x4_t right) -> Ints {
    const auto half = [](std::int32_t bits) { return static_cast<std::int16_t>(bits); };
    int32x4_t sum = vdupq_n_s32(weights.bias);
    if constexpr (length == Weights::Long) {
      const int32x4_t lower = vmull_n_s16(left, half(weights.a & 0x7FFF));
      sum = vsraq_n_s32(sum, vmlal_n_s16(lower, right, half(weights.b & 0x7FFF)), 15);
    }
    return vmlal_n_s16(vmlal_n_s16(sum, left, half(weights.a >> 15)), right, half(weights.b >> 15));
  };
  const int8x16_t left = centred(a);
  const int8x16_t right = centred(b);
  const int16x8_t left_first = vshll_n_s8(vget_low_s8(left), 8);
  const int16x8_t right_first = vshll_n_s8(vget_low_s8(right), 8);
  const int16x8_t left_second = vshll_high_n_s8(left, 8);
  const int16x8_t right_second = vshll_high_n_s8(right, 8);
  return {{weigh(vget_low_s16(left_first), vget_low_s16(right_first)),
           weigh(vget_high_s16(left_first), vget_high_s16(right_first)),
           weigh(vget_low_s16(left_second), vget_low_s16(right_second)),
           weigh(vget_high_s16(left_second), vget_high_s16(right_second))}};
}

WINDROW_INLINE bool any_fraction_up_to(const WeightedSums& sums, std::int32_t limit) noexcept {
  const auto fractions = [&](Index i) {
    return vuzp1q_u16(vreinterpretq_u16_s32(sums.part[i]), vreinterpretq_u16_s32(sums.part[i + 1]));
  };
  return vminvq_u16(vminq_u16(fractions(0), fractions(2))) <= limit;
}

template <typename T>
WINDROW_INLINE void store_whole_parts(T* to, const WeightedSums& sums, T low, T high) noexcept {
  const auto wholes = [&](Index i) {
    return vuzp2q_s16(vreinterpretq_s16_s32(sums.part[i]), vreinterpretq_s16_s32(sums.part[i + 1]));
  };
  Vector<T> bytes;
  if constexpr (std::is_signed_v<T>)
    bytes = vqmovn_high_s16(vqmovn_s16(wholes(0)), wholes(2));
  else
    bytes = vqmovun_high_s16(vqmovun_s16(wholes(0)), wholes(2));
  store_vector(to, lane_clamp(bytes, splat(low), splat(high)));
}

#elif defined(WINDROW_SIMD_HELIUM)

template <Weights length, typename T>
WINDROW_INLINE WeightedSums weighted_sums(const T* a, const T* b, SumWeights weights) noexcept {
  const std::int64_t offset = (std::int64_t{weights.a} + weights.b) * middle_of<T>;
  const Ints bias = splat(static_cast<std::int32_t>(weights.bias - offset));
  const int32x4_t left = vmlaq_n_s32(bias.data, load_widened(a).data, weights.a);
  return {{{vmlaq_n_s32(left, load_widened(b).data, weights.b)}}};
}

WINDROW_INLINE bool any_fraction_up_to(const WeightedSums& sums, std::int32_t limit) noexcept {
  const uint16x8_t halves = vreinterpretq_u16_s32(sums.part[0].data);
  return (vcmpcsq_u16(vdupq_n_u16(static_cast<std::uint16_t>(limit)), halves) & 0x3333) != 0;
}

template <typename T>
WINDROW_INLINE void store_whole_parts(T* to, const WeightedSums& sums, T low, T high) noexcept {
  const Ints whole = {vshrq_n_s32(sums.part[0].data, 16)};
  vstrbq_s32(reinterpret_cast<std::int8_t*>(to),
             lane_clamp(whole, splat<std::int32_t>(low), splat<std::int32_t>(high)).data);
}

#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
