/// \file
/// Integers to another size in one instruction, where GCC would take four or more.
#pragma once

#include <windrow/simd/registers.hpp>

#ifdef WINDROW_SIMD_SSE4

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The register as an intrinsic takes it, which is 16 bytes at least.
template <typename R>
WINDROW_INLINE auto as_argument(R value) noexcept {
  if constexpr (sizeof(R) == 4) {
    return _mm_cvtsi32_si128(__builtin_bit_cast(int, value));
  } else if constexpr (sizeof(R) == 8) {
    return _mm_set_epi64x(0, __builtin_bit_cast(long long, value));
  } else {
    using Argument [[gnu::vector_size(sizeof(R))]] = long long;
    return __builtin_bit_cast(Argument, value);
  }
}

#define WINDROW_RESIZE(kind, from, to)                                \
  if constexpr (8 * sizeof(From) == (from) && 8 * sizeof(To) == (to)) \
  return __builtin_bit_cast(Register<To, n>,                          \
                            WINDROW_MM(cvt##kind##from##_epi##to)(as_argument(value)))

/// To a whole register.
template <typename To, typename From, Index n>
requires(n == register_lanes<To> && sizeof(To) > sizeof(From) &&
         n * sizeof(From) >=
             4) WINDROW_INLINE Register<To, n> resize_natively(Register<From, n> value)
noexcept {
  if constexpr (std::is_signed_v<From>) {
    WINDROW_RESIZE(epi, 8, 16);
    WINDROW_RESIZE(epi, 8, 32);
    WINDROW_RESIZE(epi, 8, 64);
    WINDROW_RESIZE(epi, 16, 32);
    WINDROW_RESIZE(epi, 16, 64);
    WINDROW_RESIZE(epi, 32, 64);
  } else {
    WINDROW_RESIZE(epu, 8, 16);
    WINDROW_RESIZE(epu, 8, 32);
    WINDROW_RESIZE(epu, 8, 64);
    WINDROW_RESIZE(epu, 16, 32);
    WINDROW_RESIZE(epu, 16, 64);
    WINDROW_RESIZE(epu, 32, 64);
  }
}

/// From a whole register of 64 bytes.
template <typename To, typename From, Index n>
requires(n * sizeof(From) == 64 && sizeof(To) < sizeof(From) &&
         n * sizeof(To) >=
             16) WINDROW_INLINE Register<To, n> resize_natively(Register<From, n> value)
noexcept {
  WINDROW_RESIZE(epi, 16, 8);
  WINDROW_RESIZE(epi, 32, 8);
  WINDROW_RESIZE(epi, 32, 16);
  WINDROW_RESIZE(epi, 64, 16);
  WINDROW_RESIZE(epi, 64, 32);
}

#undef WINDROW_RESIZE

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#endif
