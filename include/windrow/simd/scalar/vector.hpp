/// \file
/// The vocabulary with one lane to a vector, in plain C++. It is the reference for every other
/// back end, and the base of the Cortex-M DSP one.
#pragma once

#include <windrow/simd/scalar.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
using Mask = bool;

template <typename T>
struct Vector {
  T data;

  friend Vector operator+(Vector a, Vector b) noexcept { return {wrapping_sum(a.data, b.data)}; }
  friend Vector operator-(Vector a, Vector b) noexcept { return {T(a.modular() - b.modular())}; }
  friend Vector operator*(Vector a, Vector b) noexcept { return {T(a.modular() * b.modular())}; }
  friend Vector operator/(Vector a, Vector b) noexcept { return {a.data / b.data}; }
  friend Vector operator&(Vector a, Vector b) noexcept { return {T(a.data & b.data)}; }
  friend Vector operator|(Vector a, Vector b) noexcept { return {T(a.data | b.data)}; }
  friend Vector operator^(Vector a, Vector b) noexcept { return {T(a.data ^ b.data)}; }
  friend Vector operator<<(Vector a, int shift) noexcept { return {T(a.data << shift)}; }
  friend Vector operator>>(Vector a, int shift) noexcept { return {T(a.data >> shift)}; }
  friend bool operator==(Vector a, Vector b) noexcept { return a.data == b.data; }
  friend bool operator<(Vector a, Vector b) noexcept { return a.data < b.data; }
  friend bool operator<=(Vector a, Vector b) noexcept { return a.data <= b.data; }
  friend bool operator>(Vector a, Vector b) noexcept { return a.data > b.data; }
  friend bool operator>=(Vector a, Vector b) noexcept { return a.data >= b.data; }

  /// The lane as a type whose arithmetic cannot overflow.
  [[nodiscard]] auto modular() const noexcept {
    if constexpr (std::is_floating_point_v<T>)
      return data;
    else
      return static_cast<std::make_unsigned_t<decltype(+data)>>(data);
  }
};

using Ints = Vector<std::int32_t>;
using Floats = Vector<float>;

template <typename T>
WINDROW_INLINE Vector<T> splat(T value) noexcept {
  return {value};
}

template <typename T>
WINDROW_INLINE Vector<T> load_vector(const T* from) noexcept {
  return {*from};
}

template <typename T>
WINDROW_INLINE void store_vector(T* to, Vector<T> value) noexcept {
  *to = value.data;
}

template <typename To, typename From>
WINDROW_INLINE Vector<To> lane_bit_cast(Vector<From> value) noexcept {
  return {__builtin_bit_cast(To, value.data)};
}

template <typename T>
WINDROW_INLINE Vector<T> lane_select(bool mask, Vector<T> if_set, Vector<T> if_clear) noexcept {
  return mask ? if_set : if_clear;
}

template <typename T>
WINDROW_INLINE Vector<T> lane_min(Vector<T> a, Vector<T> b) noexcept {
  return b < a ? b : a;
}

template <typename T>
WINDROW_INLINE Vector<T> lane_max(Vector<T> a, Vector<T> b) noexcept {
  return a < b ? b : a;
}

WINDROW_INLINE Floats lane_as_written(Floats value) noexcept { return {as_written(value.data)}; }

WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
  return {quotient(a.data, b.data)};
}

WINDROW_INLINE Floats lane_sqrt(Floats value) noexcept {
  return {as_written(__builtin_sqrtf(as_written(value.data)))};
}

WINDROW_INLINE Floats multiply_add(Floats a, Floats b, Floats addend) noexcept {
#ifdef WINDROW_SIMD_FMA
  return {__builtin_fmaf(a.data, b.data, addend.data)};
#else
  return a * b + addend;
#endif
}

WINDROW_INLINE Floats to_floats(Ints value) noexcept { return {static_cast<float>(value.data)}; }

WINDROW_INLINE Ints lane_truncate(Floats value) noexcept {
  return {static_cast<std::int32_t>(value.data)};
}

WINDROW_INLINE Ints lane_high_product(Ints a, Ints b) noexcept {
  return {high_product(a.data, b.data)};
}

WINDROW_INLINE Ints lane_shift_left(Ints value, Ints shift) noexcept {
  return {value.data << shift.data};
}

WINDROW_INLINE Ints lane_rounding_shift(Ints value, Ints shift) noexcept {
  return {rounding_shift(value.data, shift.data)};
}

template <typename T>
WINDROW_INLINE Ints load_widened(const T* from) noexcept {
  return {*from};
}

template <typename T>
WINDROW_INLINE void store_narrowed(T* to, Ints value) noexcept {
  *to = saturate<T>(value.data);
}

WINDROW_INLINE void store_in_range(std::int8_t* to, Ints value) noexcept {
  *to = static_cast<std::int8_t>(value.data);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
