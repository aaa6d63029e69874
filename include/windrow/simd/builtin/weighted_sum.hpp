/// \file
/// Weighted sums of bytes.
#pragma once

#include <windrow/simd/weighted_sum.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <Weights length, typename T>
WINDROW_INLINE WeightedSums weighted_sums(const T* a, const T* b, SumWeights weights) noexcept {
  constexpr std::int32_t extra = (1 << extra_weight_bits) - 1;
  const auto weigh = [&](Index first) WINDROW_INLINE_LAMBDA {
    const Ints left = load_widened(a + first) - splat(middle_of<T>);
    const Ints right = load_widened(b + first) - splat(middle_of<T>);
    const Ints sum = left * splat(weights.a >> extra_weight_bits) +
                     right * splat(weights.b >> extra_weight_bits) + splat(weights.bias);
    if constexpr (length == Weights::Short) return sum;
    const Ints rest = left * splat(weights.a & extra) + right * splat(weights.b & extra);
    return sum + (rest >> extra_weight_bits);
  };
  return {{weigh(0), weigh(4), weigh(8), weigh(12)}};
}

WINDROW_INLINE bool any_fraction_up_to(const WeightedSums& sums, std::int32_t limit) noexcept {
  const auto reached = [&](Index i) { return (sums.part[i] & splat(0xFFFF)) <= splat(limit); };
  return __builtin_reduce_or(reached(0) | reached(1) | reached(2) | reached(3)) != 0;
}

template <typename T>
WINDROW_INLINE void store_whole_parts(T* to, const WeightedSums& sums, T low, T high) noexcept {
  const auto wholes = [&](Index i) {
    return __builtin_shufflevector(lane_bit_cast<std::int16_t>(sums.part[i]).data,
                                   lane_bit_cast<std::int16_t>(sums.part[i + 1]).data, 1, 3, 5, 7,
                                   9, 11, 13, 15);
  };
  const auto bytes = [&](Index i) {
    const auto held =
        lane_clamp<std::int16_t>({wholes(i)}, splat<std::int16_t>(low), splat<std::int16_t>(high));
    return __builtin_convertvector(held.data, Raw<T, 8>);
  };
  store_raw<T, 8>(to, bytes(0));
  store_raw<T, 8>(to + 8, bytes(2));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
