/// \file
/// The two halves of quantising. `lane_nearest` is `nearest`, lane by lane, and `store_packed`
/// packs its results into a narrow type.
#pragma once

#include <windrow/simd/vector.hpp>

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/conversions.hpp>
#elif defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/conversions.hpp>
#elif defined(WINDROW_SIMD_BUILTIN)
#include <windrow/simd/builtin/conversions.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/conversions.hpp>
#else
#include <windrow/simd/scalar/conversions.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// How many `Ints` `store_packed` takes. On wide back ends they fill one register of `T`.
template <typename T>
inline constexpr Index packed_parts = is_application_core ? 4 / sizeof(T) : 1;

/// `store_narrowed` of `part(at)` to `to + at`, for each of the `packed_parts`.
template <typename T>
WINDROW_INLINE void store_packed(T* to, const auto& part) noexcept {
  constexpr Index step = lanes<std::int32_t>;
#pragma GCC unroll 4
  for (Index i = 0; i < packed_parts<T>; ++i) store_narrowed(to + i * step, part(i * step));
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
