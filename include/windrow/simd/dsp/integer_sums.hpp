/// \file
/// Four bytes or two halfwords in a core register, for the Cortex-M DSP extension. Its `Vector`
/// keeps one lane, since most of the vocabulary has no packed instruction here.
#pragma once

#include <arm_acle.h>

#include <windrow/core/bytes.hpp>
#include <windrow/simd/scalar/integer_sums.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// For `int8_t`, `uint8_t` and `int16_t`.
template <typename T>
struct Packed {
  std::int32_t bits;

  WINDROW_INLINE static Packed repeat(T value) noexcept {
    const std::uint32_t lane = static_cast<std::make_unsigned_t<T>>(value);
    return {static_cast<std::int32_t>(lane * (sizeof(T) == 1 ? 0x01010101U : 0x00010001U))};
  }

  friend Packed operator+(Packed a, Packed b) noexcept {
    return {sizeof(T) == 1 ? __sadd8(a.bits, b.bits) : __sadd16(a.bits, b.bits)};
  }
};

template <typename T>
WINDROW_INLINE void store_vector(T* to, Packed<T> value) noexcept {
  store(reinterpret_cast<Byte*>(to), value.bits);
}

template <typename T>
WINDROW_INLINE Packed<T> lane_saturating_sum(Packed<T> a, Packed<T> b) noexcept {
  if constexpr (sizeof(T) == 2) return {__qadd16(a.bits, b.bits)};
  if constexpr (std::is_signed_v<T>) return {__qadd8(a.bits, b.bits)};
  return {static_cast<std::int32_t>(
      __uqadd8(static_cast<std::uint32_t>(a.bits), static_cast<std::uint32_t>(b.bits)))};
}

/// `if_so` in the lanes where `a >= b`, and `if_not` elsewhere. The subtraction is there for the
/// flags that it leaves, so the two instructions must stay together.
template <typename T>
WINDROW_INLINE Packed<T> select_at_least(Packed<T> a, Packed<T> b, Packed<T> if_so,
                                         Packed<T> if_not) noexcept {
  Packed<T> chosen;
#define WINDROW_SELECT(subtract)                                    \
  asm(subtract " %0, %1, %2\n\tsel %0, %3, %4"                      \
      : "=&r"(chosen.bits)                                          \
      : "r"(a.bits), "r"(b.bits), "r"(if_so.bits), "r"(if_not.bits) \
      : "cc")
  if constexpr (sizeof(T) == 2)
    WINDROW_SELECT("ssub16");
  else if constexpr (std::is_signed_v<T>)
    WINDROW_SELECT("ssub8");
  else
    WINDROW_SELECT("usub8");
#undef WINDROW_SELECT
  return chosen;
}

template <typename T>
WINDROW_INLINE Packed<T> clamp_sum(Packed<T> sum, Bounds<T> bounds) noexcept {
  const Packed<T> low = Packed<T>::repeat(bounds.low);
  const Packed<T> high = Packed<T>::repeat(bounds.high);
  const Packed<T> raised = select_at_least(sum, low, sum, low);
  return select_at_least(raised, high, high, raised);
}

template <typename T>
requires(sizeof(T) < 4) consteval Index sum_lanes() noexcept { return 4 / sizeof(T); }

template <typename To, typename From>
requires(sizeof(To) < 4) WINDROW_INLINE Packed<To> load_terms(const From* from)
noexcept {
  if constexpr (sizeof(From) < sizeof(To))
    return {from[0] | from[1] << 16};
  else
    return {load<std::int32_t>(reinterpret_cast<const Byte*>(from))};
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
