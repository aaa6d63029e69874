/// \file
/// The vocabulary in the compiler's own vectors of 128 bits, for targets that xsimd does not serve.
/// A back end adds `lane_sqrt`, the two shifts, `lane_high_product` and `store_narrowed`.
#pragma once

#include <windrow/simd/scalar.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T, std::size_t count = 16 / sizeof(T)>
using Raw [[gnu::vector_size(count * sizeof(T))]] = T;

template <typename T>
using Mask = decltype(Raw<T>{} < Raw<T>{});

template <typename T>
struct Vector {
  Raw<T> data;

  friend Vector operator+(Vector a, Vector b) noexcept { return of(a.modular() + b.modular()); }
  friend Vector operator-(Vector a, Vector b) noexcept { return of(a.modular() - b.modular()); }
  friend Vector operator*(Vector a, Vector b) noexcept { return of(a.modular() * b.modular()); }
  friend Vector operator/(Vector a, Vector b) noexcept { return {a.data / b.data}; }
  friend Vector operator&(Vector a, Vector b) noexcept { return {a.data & b.data}; }
  friend Vector operator|(Vector a, Vector b) noexcept { return {a.data | b.data}; }
  friend Vector operator^(Vector a, Vector b) noexcept { return {a.data ^ b.data}; }
  friend Vector operator<<(Vector a, int shift) noexcept { return {a.data << shift}; }
  friend Vector operator>>(Vector a, int shift) noexcept { return {a.data >> shift}; }
  friend Mask<T> operator==(Vector a, Vector b) noexcept { return a.data == b.data; }
  friend Mask<T> operator!=(Vector a, Vector b) noexcept { return a.data != b.data; }
  friend Mask<T> operator<(Vector a, Vector b) noexcept { return a.data < b.data; }
  friend Mask<T> operator<=(Vector a, Vector b) noexcept { return a.data <= b.data; }
  friend Mask<T> operator>(Vector a, Vector b) noexcept { return a.data > b.data; }
  friend Mask<T> operator>=(Vector a, Vector b) noexcept { return a.data >= b.data; }

  /// From the bits of any register.
  WINDROW_INLINE static Vector of(auto bits) noexcept { return {__builtin_bit_cast(Raw<T>, bits)}; }

  /// The lanes as a type whose arithmetic cannot overflow.
  [[nodiscard]] WINDROW_INLINE auto modular() const noexcept {
    if constexpr (std::is_floating_point_v<T>)
      return data;
    else
      return __builtin_bit_cast(Raw<std::make_unsigned_t<T>>, data);
  }
};

using Ints = Vector<std::int32_t>;
using Floats = Vector<float>;

template <typename T>
WINDROW_INLINE Vector<T> splat(T value) noexcept {
  return {value - Raw<T>{}};  // A sum would lose the sign of a zero.
}

template <typename T, std::size_t count = 16 / sizeof(T)>
WINDROW_INLINE Raw<T, count> load_raw(const T* from) noexcept {
  // Not `memcpy`: RISC-V must know that the elements are aligned, or it loads bytes.
  using Loose [[gnu::aligned(alignof(T)), gnu::may_alias]] = Raw<T, count>;
  return *reinterpret_cast<const Loose*>(from);
}

template <typename T, std::size_t count = 16 / sizeof(T)>
WINDROW_INLINE void store_raw(T* to, Raw<T, count> value) noexcept {
  using Loose [[gnu::aligned(alignof(T)), gnu::may_alias]] = Raw<T, count>;
  *reinterpret_cast<Loose*>(to) = value;
}

template <typename T>
WINDROW_INLINE Vector<T> load_vector(const T* from) noexcept {
  return {load_raw(from)};
}

template <typename T>
WINDROW_INLINE void store_vector(T* to, Vector<T> value) noexcept {
  store_raw(to, value.data);
}

template <typename To, typename From>
WINDROW_INLINE Vector<To> lane_bit_cast(Vector<From> value) noexcept {
  return Vector<To>::of(value.data);
}

template <typename T>
WINDROW_INLINE Vector<T> lane_select(Mask<T> mask, Vector<T> if_set, Vector<T> if_clear) noexcept {
  return {mask ? if_set.data : if_clear.data};
}

template <typename T>
WINDROW_INLINE Vector<T> lane_min(Vector<T> a, Vector<T> b) noexcept {
  return lane_select(b < a, b, a);
}

template <typename T>
WINDROW_INLINE Vector<T> lane_max(Vector<T> a, Vector<T> b) noexcept {
  return lane_select(a < b, b, a);
}

WINDROW_INLINE Floats lane_as_written(Floats value) noexcept { return {as_written(value.data)}; }

WINDROW_INLINE Floats lane_divide(Floats a, Floats b) noexcept {
  return {quotient(a.data, b.data)};
}

WINDROW_INLINE Floats multiply_add(Floats a, Floats b, Floats addend) noexcept {
  return {a.data * b.data + addend.data};
}

WINDROW_INLINE Floats to_floats(Ints value) noexcept {
  return {__builtin_convertvector(value.data, Raw<float>)};
}

WINDROW_INLINE Ints lane_truncate(Floats value) noexcept {
  return {__builtin_convertvector(value.data, Raw<std::int32_t>)};
}

template <typename T>
WINDROW_INLINE Ints load_widened(const T* from) noexcept {
  return {__builtin_convertvector((load_raw<T, 4>(from)), Raw<std::int32_t>)};
}

WINDROW_INLINE void store_in_range(std::int8_t* to, Ints value) noexcept {
  store_raw<std::int8_t, 4>(to, __builtin_convertvector(value.data, Raw<std::int8_t, 4>));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
