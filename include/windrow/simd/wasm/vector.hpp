/// \file
/// The part of the vocabulary that needs WebAssembly's own instructions.
#pragma once

#include <wasm_simd128.h>

#include <windrow/simd/builtin/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Floats lane_sqrt(Floats value) noexcept {
  return Floats::of(wasm_f32x4_sqrt(lane_bit_cast<std::int32_t>(value).data));
}

/// Bits 31 to 62 of `product + 2^30`, from the 64-bit products of the first and the last two lanes.
WINDROW_INLINE Ints round_products(v128_t first, v128_t last) noexcept {
  const auto rounded = [](v128_t products) {
    return wasm_u64x2_shr(wasm_i64x2_add(products, wasm_i64x2_splat(1 << 30)), 31);
  };
  return {__builtin_shufflevector(rounded(first), rounded(last), 0, 2, 4, 6)};
}

WINDROW_INLINE Ints lane_high_product(Ints a, Ints b) noexcept {
  return round_products(wasm_i64x2_extmul_low_i32x4(a.data, b.data),
                        wasm_i64x2_extmul_high_i32x4(a.data, b.data));
}

/// Lanes cannot shift by different amounts, so shifts multiply by this: a float's bare exponent.
WINDROW_INLINE Ints power_of_two(Ints exponent) noexcept {
  return {wasm_u32x4_trunc_sat_f32x4(((exponent + splat(127)) << 23).data)};
}

WINDROW_INLINE Ints lane_shift_left(Ints value, Ints shift) noexcept {
  return value * power_of_two(shift);
}

WINDROW_INLINE Ints lane_rounding_shift(Ints value, Ints shift) noexcept {
  const v128_t size = wasm_i32x4_abs(value.data);
  const v128_t factor = power_of_two(splat(31) - shift).data;
  const Ints shifted = round_products(wasm_u64x2_extmul_low_u32x4(size, factor),
                                      wasm_u64x2_extmul_high_u32x4(size, factor));
  const Ints sign = value >> 31;
  return (shifted ^ sign) - sign;
}

template <typename T>
WINDROW_INLINE void store_narrowed(T* to, Ints value) noexcept {
  v128_t packed = value.data;
  if constexpr (sizeof(T) < 4) packed = wasm_i16x8_narrow_i32x4(packed, packed);
  if constexpr (sizeof(T) == 1)
    packed = std::is_signed_v<T> ? wasm_i8x16_narrow_i16x8(packed, packed)
                                 : wasm_u8x16_narrow_i16x8(packed, packed);
  __builtin_memcpy(to, &packed, 4 * sizeof(T));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
