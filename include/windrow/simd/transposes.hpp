/// \file
/// Turning rows into columns within registers. For application cores only.
#pragma once

#include <utility>
#include <windrow/simd/moves.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The side, in elements, of the squares that `transpose_square` takes.
template <Index bytes>
inline constexpr Index square_side = 16 / bytes;

/// Alternates the elements of the front halves of `a` and `b`, or from `first` on of the back
/// halves.
template <int first, typename Run, int... i>
WINDROW_INLINE Run zip(Run a, Run b, std::integer_sequence<int, i...> /*lanes*/) noexcept {
  return __builtin_shufflevector(a, b, (first + i / 2 + i % 2 * int{sizeof...(i)})...);
}

/// Reads runs of 16 bytes, `step` bytes apart, and writes them as the columns of rows that are
/// `pitch` bytes apart. Zipping the two halves of the runs once for each bit of the side does it.
template <Index bytes>
WINDROW_INLINE void transpose_square(const Byte* from, Index step, Byte* to, Index pitch) noexcept {
  constexpr int side = square_side<bytes>;
  constexpr std::make_integer_sequence<int, side> each;
  using Run [[gnu::vector_size(16)]] = IntegerOfSize<bytes>;
  struct {
    Run at[side];
  } runs;
#pragma GCC unroll 16
  for (int i = 0; i < side; ++i) __builtin_memcpy(&runs.at[i], from + i * step, 16);
#pragma GCC unroll 4
  for (int round = 1; round < side; round *= 2) {
    const auto old = runs;
#pragma GCC unroll 8
    for (int i = 0; i < side / 2; ++i) {
      runs.at[2 * i] = zip<0>(old.at[i], old.at[i + side / 2], each);
      runs.at[2 * i + 1] = zip<side / 2>(old.at[i], old.at[i + side / 2], each);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < side; ++i) __builtin_memcpy(to + i * pitch, &runs.at[i], 16);
}

/// For each 16 bytes of an interleaving of `ways` runs, what each run contributes to them.
template <Index bytes, Index ways>
struct InterleaveTables {
  Byte index[4][4][16]{};  ///< An index with its top bit set selects zero.

  constexpr InterleaveTables() noexcept {
    for (Index at = 0; at < 16 * ways; ++at)
      for (Index way = 0, element = at / bytes; way < ways; ++way)
        index[at / 16][way][at % 16] =
            static_cast<Byte>(element % ways == way ? element / ways * bytes + at % bytes : 0x80);
  }
};

template <Index bytes, Index ways>
inline constexpr InterleaveTables<bytes, ways> interleave_tables{};

/// Undoes the pairing of `look_up`: a wide back end puts the second 16 bytes `next` further on.
template <typename Register>
WINDROW_INLINE void store_halves(Register value, Byte* to, Index /*next*/) noexcept {
  __builtin_memcpy(to, &value, sizeof value);
}

/// Reads `pick_width` bytes from each of `ways` runs, `step` bytes apart, and writes their
/// elements in turn: planes become pixels.
template <Index bytes, Index ways>
WINDROW_INLINE void interleave(const Byte* from, Index step, Byte* to) noexcept {
  constexpr auto& index = interleave_tables<bytes, ways>.index;
#pragma GCC unroll 4
  for (Index part = 0; part < ways; ++part) {
    auto mixed = look_up(from, 16, index[part][0]);
#pragma GCC unroll 4
    for (Index way = 1; way < ways; ++way)
      mixed |= look_up(from + way * step, 16, index[part][way]);
    store_halves(mixed, to + 16 * part, 16 * ways);
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
