/// \file
/// Saturating sums, and bytes widened to 16 bits.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
requires(sizeof(T) < 4) WINDROW_INLINE Vector<T> lane_saturating_sum(Vector<T> a, Vector<T> b)
noexcept { return {__builtin_elementwise_add_sat(a.data, b.data)}; }

template <typename T>
WINDROW_INLINE Vector<std::int16_t> load_halfwords(const T* from) noexcept {
  return {__builtin_convertvector((load_raw<T, 8>(from)), Raw<std::int16_t>)};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
