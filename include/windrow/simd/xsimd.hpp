/// \file
/// The part of the vocabulary that xsimd supplies, in the same words for 8.1 and 14.
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/simd/isa.hpp>

#ifdef WINDROW_SIMD_XSIMD

// Arduino and Windows define these as macros; xsimd and <cmath> use them as names.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#undef min
#undef max
#undef abs
#undef round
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

namespace windrow::detail {
inline namespace WINDROW_ISA {

// Named outright: xsimd's default may be wider than the integer instructions that go with it.
#if defined(WINDROW_SIMD_NEON)
using Architecture = xsimd::neon64;
#elif WINDROW_SIMD_X86 == 512
using Architecture = xsimd::avx512bw;
#elif WINDROW_SIMD_X86 == 256
using Architecture = xsimd::avx2;
#elif defined(__SSE4_1__)
using Architecture = xsimd::sse4_1;
#else
using Architecture = xsimd::sse2;
#endif

template <typename T>
using Vector = xsimd::batch<T, Architecture>;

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
WINDROW_INLINE Vector<T> lane_select(Mask<T> mask, Vector<T> if_set, Vector<T> if_clear) noexcept {
#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 == 512
  // The integer forms in xsimd 8.1 do not compile without optimisation.
  const __m512i set = lane_bit_cast<int>(if_set);
  const __m512i clear = lane_bit_cast<int>(if_clear);
  Vector<int> chosen;
  if constexpr (sizeof(T) == 1) chosen = _mm512_mask_mov_epi8(clear, mask.data, set);
  if constexpr (sizeof(T) == 2) chosen = _mm512_mask_mov_epi16(clear, mask.data, set);
  if constexpr (sizeof(T) == 4) chosen = _mm512_mask_mov_epi32(clear, mask.data, set);
  if constexpr (sizeof(T) == 8) chosen = _mm512_mask_mov_epi64(clear, mask.data, set);
  return lane_bit_cast<T>(chosen);
#else
  return xsimd::select(mask, if_set, if_clear);
#endif
}

template <typename T>
WINDROW_INLINE Vector<T> lane_min(Vector<T> a, Vector<T> b) noexcept {
  return (xsimd::min)(a, b);
}

template <typename T>
WINDROW_INLINE Vector<T> lane_max(Vector<T> a, Vector<T> b) noexcept {
  return (xsimd::max)(a, b);
}

WINDROW_INLINE Vector<float> lane_sqrt(Vector<float> value) noexcept {
#ifdef WINDROW_SIMD_NEON
  return vsqrtq_f32(value);  // xsimd 8.1 only refines an estimate.
#else
  return xsimd::sqrt(value);
#endif
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
