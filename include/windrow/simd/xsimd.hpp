/// \file
/// The part of the vocabulary that xsimd supplies, in the same words for 8.1 and 14.
#pragma once

#include <windrow/simd/scalar.hpp>

#ifdef WINDROW_SIMD_XSIMD

// Arduino and Windows define these as macros; xsimd and <cmath> use them as names.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#pragma push_macro("F")
#pragma push_macro("B0")
#pragma push_macro("B1")
#undef min
#undef max
#undef abs
#undef round
#undef F
#undef B0
#undef B1
// GCC 12 warns of the deliberately undefined values in its own AVX-512 header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("abs")
#pragma pop_macro("round")
#pragma pop_macro("F")
#pragma pop_macro("B0")
#pragma pop_macro("B1")

namespace windrow::detail {
inline namespace WINDROW_ISA {

// Named outright: xsimd's default may be wider than the integer instructions that go with it.
using Architecture = xsimd::WINDROW_XSIMD_ARCHITECTURE;

template <typename T>
using Vector = xsimd::batch<T, Architecture>;

using Ints = Vector<std::int32_t>;
using Floats = Vector<float>;

template <typename T>
using Mask = xsimd::batch_bool<T, Architecture>;

template <typename T>
WINDROW_INLINE Vector<T> splat(T value) noexcept {
  return Vector<T>(value);
}

template <typename T>
WINDROW_INLINE Vector<T> load_vector(const T* from) noexcept {
  return Vector<T>::load_unaligned(from);
}

template <typename T>
WINDROW_INLINE void store_vector(T* to, Vector<T> value) noexcept {
  value.store_unaligned(to);
}

template <typename To, typename From>
WINDROW_INLINE Vector<To> lane_bit_cast(Vector<From> value) noexcept {
  return __builtin_bit_cast(typename Vector<To>::register_type, value.data);
}

template <typename T>
WINDROW_INLINE Vector<T> lane_min(Vector<T> a, Vector<T> b) noexcept {
  return (xsimd::min)(a, b);
}

template <typename T>
WINDROW_INLINE Vector<T> lane_max(Vector<T> a, Vector<T> b) noexcept {
  return (xsimd::max)(a, b);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
