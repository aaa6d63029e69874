/// \file
/// What sums of plain integers need beyond the base vocabulary. A back end supplies
/// `load_halfwords`, which widens unsigned bytes, and overloads the rest for the types that it has
/// instructions for.
#pragma once

#include <windrow/simd/vector.hpp>

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/integer_sums.hpp>
#elif defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/integer_sums.hpp>
#elif defined(WINDROW_SIMD_BUILTIN)
#include <windrow/simd/builtin/integer_sums.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/integer_sums.hpp>
#elif defined(WINDROW_SIMD_DSP)
#include <windrow/simd/dsp/integer_sums.hpp>
#else
#include <windrow/simd/scalar/integer_sums.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <typename T>
WINDROW_INLINE Vector<T> lane_saturating_sum(Vector<T> a, Vector<T> b) noexcept {
  // A sum has overflowed if its sign is that of neither term.
  const Vector<T> sum = a + b;
  const Vector<T> zero = splat<T>(0);
  const Vector<T> limit = lane_select(a < zero, splat(lowest<T>), splat(highest<T>));
  return lane_select(((a ^ sum) & (b ^ sum)) < zero, limit, sum);
}

template <typename T>
WINDROW_INLINE Vector<T> clamp_sum(Vector<T> sum, Bounds<T> bounds) noexcept {
  return lane_clamp(sum, splat(bounds.low), splat(bounds.high));
}

/// `lanes<To>` elements, which are `To` already or are bytes that widen to 16 bits.
template <typename To, typename From>
WINDROW_INLINE Vector<To> load_as(const From* from) noexcept {
  if constexpr (std::is_same_v<To, From>) {
    return load_vector(from);
  } else {
    static_assert(std::is_same_v<To, std::int16_t> && std::is_same_v<From, std::uint8_t>);
    return load_halfwords(from);
  }
}

/// How many terms of type `T` are added at a time: 0 where vectors cannot hold it.
template <typename T>
consteval Index sum_lanes() noexcept {
  if constexpr (sizeof(T) <= 4 || is_application_core) return lanes<T>;
  return 0;
}

/// `sum_lanes<To>()` terms.
template <typename To, typename From>
WINDROW_INLINE auto load_terms(const From* from) noexcept {
  return load_as<To>(from);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
