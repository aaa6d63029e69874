/// \file
/// Weighted sums of bytes.
#pragma once

#include <windrow/simd/weighted_sum.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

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

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
