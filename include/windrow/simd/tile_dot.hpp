/// \file
/// The products from which an application core builds its register tiles, in the terms of `Dot`.
///
/// | Name | Meaning |
/// |---|---|
/// | `TileDot<T>` | The quickest that the target has for `T` |
/// | `ByteDot` | If `has_byte_dot`: int8 in groups of four, with no widening |
/// | `HalfDot<T>` | If `has_half_dot<T>`: the same in half a register. `to_lanes` joins two sums. |
/// | `staging_offset<Steps>` | What is added to an input element when it is staged |
#pragma once

#include <utility>
#include <windrow/simd/dot.hpp>
#include <windrow/simd/pieces.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct ByteDot;

template <typename T>
struct HalfDot;

#if defined(WINDROW_SIMD_AVX512_VNNI) || defined(WINDROW_SIMD_AVX_VNNI) || \
    defined(WINDROW_SIMD_NEON_DOT)
inline constexpr bool has_byte_dot = true;
#else
inline constexpr bool has_byte_dot = false;
#endif

template <typename T>
inline constexpr bool has_half_dot =
#ifdef WINDROW_SIMD_AVX512_VL
    std::is_floating_point_v<T> || has_byte_dot;
#else
    false;
#endif

template <typename T>
using TileDot = std::conditional_t<std::is_integral_v<T> && has_byte_dot, ByteDot, Dot<T>>;

/// x86 multiplies unsigned bytes by signed ones.
template <typename Steps>
inline constexpr std::int32_t staging_offset =
    std::is_same_v<typename Steps::Staged, std::uint8_t> ? 128 : 0;

/// Alternates elements from the front or the back halves of `a` and `b`, within each 16 bytes.
template <typename Element, int back, typename Register, int... i>
WINDROW_INLINE Register zip_within(Register a, Register b,
                                   std::integer_sequence<int, i...> /*elements*/) noexcept {
  using Elements [[gnu::vector_size(sizeof(Register))]] = Element;
  constexpr int run = 16 / sizeof(Element);
  return reinterpret_cast<Register>(__builtin_shufflevector(
      reinterpret_cast<Elements>(a), reinterpret_cast<Elements>(b),
      (i / run * run + back * run / 2 + i % run / 2 + i % 2 * int{sizeof...(i)})...));
}

/// The byte that lane `lane` of register `part` stands for, after `interleave_bytes` and before
/// `ByteResults::narrow`.
constexpr Index byte_of_lane(Index part, Index lane) noexcept {
  return lane / 4 * 16 + part * 4 + lane % 4;
}

/// Turns four registers into four whose lanes each hold the same byte of all of them.
template <typename Register>
WINDROW_INLINE void interleave_bytes(Register (&rows)[4]) noexcept {
  constexpr std::make_integer_sequence<int, sizeof(Register)> bytes;
  constexpr std::make_integer_sequence<int, sizeof(Register) / 2> pairs;
  const Register front[]{zip_within<std::int8_t, 0>(rows[0], rows[1], bytes),
                         zip_within<std::int8_t, 0>(rows[2], rows[3], bytes)};
  const Register back[]{zip_within<std::int8_t, 1>(rows[0], rows[1], bytes),
                        zip_within<std::int8_t, 1>(rows[2], rows[3], bytes)};
  rows[0] = zip_within<std::int16_t, 0>(front[0], front[1], pairs);
  rows[1] = zip_within<std::int16_t, 1>(front[0], front[1], pairs);
  rows[2] = zip_within<std::int16_t, 0>(back[0], back[1], pairs);
  rows[3] = zip_within<std::int16_t, 1>(back[0], back[1], pairs);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/tile_dot.hpp>
#elif defined(WINDROW_SIMD_NEON_DOT)
#include <windrow/simd/neon/tile_dot.hpp>
#endif
