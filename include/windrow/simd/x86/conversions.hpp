/// \file
/// Rounding halves away from zero, for which there is no instruction, and saturating packs.
#pragma once

#include <windrow/simd/vector.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

WINDROW_INLINE Ints lane_nearest(Floats value) noexcept {
  // The size is held, and NaN found, on the bits: the float units are busy enough.
  const auto pattern = [](float number) { return lane_bit_cast<std::int32_t>(splat(number)); };
  const Ints bits = lane_bit_cast<std::int32_t>(value);
  const Ints size = bits & splat(highest<std::int32_t>);
  const Floats held = lane_bit_cast<float>(lane_min(size, pattern(0x1p30F)));
  // Adding a whole half would carry the float just below 0.5 up to 1.
  const Ints whole = lane_truncate(held + splat(0x1.fffffep-2F));
  const Ints infinity = splat(0x7F800000);
#if WINDROW_SIMD_X86 == 256
  return _mm256_sign_epi32(whole, _mm256_andnot_si256(_mm256_cmpgt_epi32(size, infinity), bits));
#else
  return ((whole ^ (bits >> 31)) - (bits >> 31)) & ~((infinity - size) >> 31);
#endif
}

#if WINDROW_SIMD_X86 <= 256
template <typename T>
requires(sizeof(T) < 4) WINDROW_INLINE void store_packed(T* to, const auto& part) noexcept {
  constexpr Index step = lanes<std::int32_t>;
  const auto halves = [&](Index i) WINDROW_INLINE_LAMBDA {
    return WINDROW_MM(packs_epi32)(part(i * step), part((i + 1) * step));
  };
  auto packed = halves(0);
  if constexpr (std::is_unsigned_v<T>)
    packed = WINDROW_MM(packus_epi16)(packed, halves(2));
  else if constexpr (sizeof(T) == 1)
    packed = WINDROW_MM(packs_epi16)(packed, halves(2));
#if WINDROW_SIMD_X86 == 256
  // Packing works within each half of the register.
  packed = sizeof(T) == 1
               ? _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
               : _mm256_permute4x64_epi64(packed, 0xD8);
#endif
  store_vector(to, Vector<T>{packed});
}
#endif

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
