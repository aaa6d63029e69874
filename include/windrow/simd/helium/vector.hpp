/// \file
/// The vocabulary for Helium (Cortex-M55 and M85), which xsimd does not cover. Helium's vector
/// instructions flush subnormal floats to zero.
#pragma once

#include <arm_mve.h>

#include <type_traits>
#include <windrow/simd/scalar.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// One bit for each byte of a vector.
template <typename T>
using Mask = mve_pred16_t;

/// `T` as the intrinsics spell it: `int32_t` is `long` to GCC and `int` to Clang.
template <typename T>
using LaneOf = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 4, std::int32_t, T>;

template <typename T>
struct Vector {
  decltype(vld1q(static_cast<const LaneOf<T>*>(nullptr))) data;

  friend Vector operator+(Vector a, Vector b) noexcept { return {vaddq(a.data, b.data)}; }
  friend Vector operator-(Vector a, Vector b) noexcept { return {vsubq(a.data, b.data)}; }
  friend Vector operator*(Vector a, Vector b) noexcept { return {vmulq(a.data, b.data)}; }
  friend Vector operator/(Vector a, Vector b) noexcept { return {a.data / b.data}; }
  friend Vector operator&(Vector a, Vector b) noexcept { return {vandq(a.data, b.data)}; }
  friend Vector operator|(Vector a, Vector b) noexcept { return {vorrq(a.data, b.data)}; }
  friend Vector operator^(Vector a, Vector b) noexcept { return {veorq(a.data, b.data)}; }
  friend Vector operator<<(Vector a, int shift) noexcept { return {vshlq_r(a.data, shift)}; }
  friend Vector operator>>(Vector a, int shift) noexcept { return {vshlq_r(a.data, -shift)}; }
  friend Mask<T> operator==(Vector a, Vector b) noexcept { return vcmpeqq(a.data, b.data); }
  friend Mask<T> operator!=(Vector a, Vector b) noexcept { return vcmpneq(a.data, b.data); }
  // Only "greater" is false for NaN in this instruction set.
  friend Mask<T> operator>(Vector a, Vector b) noexcept {
    if constexpr (std::is_unsigned_v<T>)
      return vcmphiq(a.data, b.data);
    else
      return vcmpgtq(a.data, b.data);
  }
  friend Mask<T> operator>=(Vector a, Vector b) noexcept {
    if constexpr (std::is_unsigned_v<T>)
      return vcmpcsq(a.data, b.data);
    else
      return vcmpgeq(a.data, b.data);
  }
  friend Mask<T> operator<(Vector a, Vector b) noexcept { return b > a; }
  friend Mask<T> operator<=(Vector a, Vector b) noexcept { return b >= a; }
};

using Ints = Vector<std::int32_t>;
using Floats = Vector<float>;

template <typename T>
WINDROW_INLINE Vector<T> splat(T value) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    return {vdupq_n_f32(value)};
  else if constexpr (sizeof(T) == 4)
    return {vdupq_n_s32(value)};
  else if constexpr (sizeof(T) == 2)
    return {vdupq_n_s16(value)};
  else if constexpr (std::is_signed_v<T>)
    return {vdupq_n_s8(value)};
  else
    return {vdupq_n_u8(value)};
}

template <typename T>
WINDROW_INLINE Vector<T> load_vector(const T* from) noexcept {
  return {vld1q(reinterpret_cast<const LaneOf<T>*>(from))};
}

template <typename T>
WINDROW_INLINE void store_vector(T* to, Vector<T> value) noexcept {
  vst1q(reinterpret_cast<LaneOf<T>*>(to), value.data);
}

template <typename To, typename From>
WINDROW_INLINE Vector<To> lane_bit_cast(Vector<From> value) noexcept {
  return {__builtin_bit_cast(decltype(Vector<To>::data), value.data)};
}

template <typename T>
WINDROW_INLINE Vector<T> lane_select(Mask<T> mask, Vector<T> if_set, Vector<T> if_clear) noexcept {
  return {vpselq(if_set.data, if_clear.data, mask)};
}

// The float instructions would drop a NaN.
template <typename T>
WINDROW_INLINE Vector<T> lane_min(Vector<T> a, Vector<T> b) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    return lane_select(b < a, b, a);
  else
    return {vminq(a.data, b.data)};
}

template <typename T>
WINDROW_INLINE Vector<T> lane_max(Vector<T> a, Vector<T> b) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    return lane_select(a < b, b, a);
  else
    return {vmaxq(a.data, b.data)};
}

WINDROW_INLINE Floats lane_as_written(Floats value) noexcept {
  if constexpr (has_fast_math) asm volatile("" : "+w"(value.data));
  return value;
}

WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
  return lane_as_written(lane_as_written(a) / lane_as_written(b));
}

WINDROW_INLINE Floats lane_sqrt(Floats value) noexcept {
  for (int lane = 0; lane < 4; ++lane) value.data[lane] = __builtin_sqrtf(value.data[lane]);
  return value;
}

WINDROW_INLINE Floats multiply_add(Floats a, Floats b, Floats addend) noexcept {
  return {vfmaq_f32(addend.data, a.data, b.data)};
}

WINDROW_INLINE Floats to_floats(Ints value) noexcept { return {vcvtq_f32_s32(value.data)}; }
WINDROW_INLINE Ints lane_truncate(Floats value) noexcept { return {vcvtq_s32_f32(value.data)}; }

WINDROW_INLINE Ints lane_high_product(Ints a, Ints b) noexcept {
  return {vqrdmulhq_s32(a.data, b.data)};
}

WINDROW_INLINE Ints lane_shift_left(Ints value, Ints shift) noexcept {
  return {vshlq_s32(value.data, shift.data)};
}

WINDROW_INLINE Ints lane_rounding_shift(Ints value, Ints shift) noexcept {
  // The instruction sends halves up, so a negative value that is shifted at all first loses 1.
  const int32x4_t left = vnegq_s32(shift.data);
  return {vrshlq_s32(vqaddq_s32(value.data, vshrq_n_s32(vandq_s32(value.data, left), 31)), left)};
}

template <typename T>
WINDROW_INLINE Ints load_widened(const T* from) noexcept {
  if constexpr (sizeof(T) == 4)
    return {load_vector(from).data};
  else if constexpr (sizeof(T) == 2)
    return {vldrhq_s32(from)};
  else if constexpr (std::is_signed_v<T>)
    return {vldrbq_s32(from)};
  else
    return {vreinterpretq_s32_u32(vldrbq_u32(from))};
}

template <typename T>
WINDROW_INLINE void store_narrowed(T* to, Ints value) noexcept {
  if constexpr (sizeof(T) == 4) {
    store_vector(to, Vector<T>{value.data});
  } else {
    const Ints held =
        lane_min(lane_max(value, splat<std::int32_t>(lowest<T>)), splat<std::int32_t>(highest<T>));
    if constexpr (sizeof(T) == 2)
      vstrhq_s32(to, held.data);
    else
      vstrbq_s32(reinterpret_cast<std::int8_t*>(to), held.data);
  }
}

WINDROW_INLINE void store_in_range(std::int8_t* to, Ints value) noexcept {
  vstrbq_s32(to, value.data);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
