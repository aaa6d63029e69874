/// \file
/// Weighted sums of bytes.
#pragma once

#include <windrow/simd/weighted_sum.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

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

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
