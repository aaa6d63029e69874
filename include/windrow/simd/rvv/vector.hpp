/// \file
/// The rest of the vocabulary, in the forms that Clang turns into RISC-V's widening and narrowing
/// instructions. It uses the first 128 bits of each register, so one program runs at any `VLEN`.
#pragma once

#include <windrow/simd/builtin/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Floats lane_sqrt(Floats value) noexcept {
  return {as_written(__builtin_elementwise_sqrt(as_written(value.data)))};
}

WINDROW_INLINE Ints lane_high_product(Ints a, Ints b) noexcept {
  using Wide = Raw<std::int64_t, 4>;
  const Wide product =
      __builtin_convertvector(a.data, Wide) * __builtin_convertvector(b.data, Wide);
  return {__builtin_convertvector((product + (1 << 30)) >> 31, Raw<std::int32_t>)};
}

WINDROW_INLINE Ints lane_shift_left(Ints value, Ints shift) noexcept {
  return Ints::of(value.modular() << shift.modular());
}

WINDROW_INLINE Ints lane_rounding_shift(Ints value, Ints shift) noexcept {
  const Ints sign = value >> 31;
  const auto half = lane_shift_left(splat(1), shift).modular() >> 1;
  const auto size = ((value ^ sign) - sign).modular();
  return (Ints::of((size + half) >> shift.modular()) ^ sign) - sign;
}

template <typename T>
WINDROW_INLINE void store_narrowed(T* to, Ints value) noexcept {
  const Ints held =
      lane_min(lane_max(value, splat<std::int32_t>(lowest<T>)), splat<std::int32_t>(highest<T>));
  store_raw<T, 4>(to, __builtin_convertvector(held.data, Raw<T, 4>));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
