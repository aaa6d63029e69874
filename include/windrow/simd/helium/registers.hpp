/// \file
/// Integers to and from 32 bits by the widening loads and narrowing stores, since Helium has no
/// registers of less than 16 bytes.
#pragma once

#include <windrow/simd/registers.hpp>

#ifdef WINDROW_SIMD_HELIUM

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename To, typename From, Index n>
requires(n == 4 && sizeof(To) == 4 && (sizeof(From) == 1 || std::is_signed_v<From>))
    WINDROW_INLINE Register<To, n> resize_natively(Register<From, n> value)
noexcept {
  IntegerLike<sizeof(From), From> narrow[4];
  __builtin_memcpy(narrow, &value, sizeof narrow);
  return __builtin_bit_cast(Register<To, n>, load_widened(narrow).data);
}

template <typename To, typename From, Index n>
requires(n == 4 &&
         sizeof(From) == 4) WINDROW_INLINE Register<To, n> resize_natively(Register<From, n> value)
noexcept {
  IntegerOfSize<sizeof(To)> narrow[4];
  if constexpr (sizeof(To) == 1)
    vstrbq_s32(narrow, __builtin_bit_cast(int32x4_t, value));
  else
    vstrhq_s32(narrow, __builtin_bit_cast(int32x4_t, value));
  return __builtin_bit_cast(Register<To, n>, narrow);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
