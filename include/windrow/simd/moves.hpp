/// \file
/// Moving bytes without looking at them: whole registers, every n-th element, and past the cache.
/// A back end supplies:
///
/// | Name | Meaning |
/// |---|---|
/// | `has_streaming_stores` | Whether it defines `stream_vector` and `finish_streaming` |
/// | `pick_width` | How many bytes `look_up` gives: 0 if it cannot shuffle, 16 or 32 |
/// | `look_up(from, next, index)` | Shuffles 16 bytes at `from`, then those `next` further on |
/// | `look_up(from, index)` | Shuffles just the 16 bytes |
/// | `shuffles_across<bytes>` | Whether any two whole vectors of such elements shuffle quickly |
#pragma once

#include <utility>
#include <windrow/core/bytes.hpp>
#include <windrow/simd/vector.hpp>

#if defined(WINDROW_SIMD_X86)
#include <windrow/simd/x86/moves.hpp>
#elif defined(WINDROW_SIMD_NEON)
#include <windrow/simd/neon/moves.hpp>
#elif defined(WINDROW_SIMD_WASM)
#include <windrow/simd/wasm/moves.hpp>
#else
#include <windrow/simd/scalar/moves.hpp>
#endif

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <std::size_t bytes>
using IntegerOfSize =
    std::conditional_t<bytes <= 2, std::conditional_t<bytes == 1, std::int8_t, std::int16_t>,
                       std::conditional_t<bytes == 4, std::int32_t, std::int64_t>>;

/// The most bytes that one load and one store move.
inline constexpr Index widest_move = max_of<Index>(lanes<Byte>, sizeof(Index));

template <Index bytes>
WINDROW_INLINE void move_bytes(const Byte* from, Byte* to) noexcept {
  // Left to itself, GCC moves a wide register in halves.
  if constexpr (bytes == lanes<Byte>)
    store_vector(to, load_vector(from));
  else
    __builtin_memcpy(to, from, bytes);
}

/// How far `at` is from the next address at which a vector is aligned, in elements.
template <typename T>
WINDROW_INLINE Index distance_to_alignment(const T* at) noexcept {
  return static_cast<Index>((0 - reinterpret_cast<std::uintptr_t>(at)) % widest_move / sizeof(T));
}

/// Moves one vector to an aligned address without reading that line into the cache first.
void stream_vector(const void* from, void* to) noexcept;

/// Orders streamed stores before later ones, so that other threads see them.
void finish_streaming() noexcept;

/// Writes one vector of 32 bytes or more, from half a vector at each of two places.
void join_halves(const Byte* first, const Byte* second, Byte* to) noexcept;

/// How to collect 16 bytes of elements that lie `step` elements apart, with table look-ups in
/// 16-byte loads. No load reaches past the first or the last of the elements.
template <Index bytes, Index step>
struct PickTables {
  static constexpr Index elements = 16 / bytes;
  static constexpr Index span = ((elements - 1) * magnitude(step) + 1) * bytes;
  static constexpr Index loads = ceil_div<Index>(span, 16);

  Index offset[4]{};    ///< Of each load, from the first element.
  Byte index[4][16]{};  ///< An index with its top bit set selects zero.

  constexpr PickTables() noexcept {
    const Index start = step < 0 ? bytes - span : 0;
    for (Index load = 0; load < loads; ++load) {
      offset[load] = start + min_of(16 * load, span - 16);
      for (Index i = 0; i < 16; ++i) {
        const Index source = i / bytes * step * bytes + i % bytes;
        const bool is_here = (source - start) / 16 == load;
        index[load][i] = static_cast<Byte>(is_here ? source - offset[load] : 0x80);
      }
    }
  }
};

template <Index bytes, Index step>
inline constexpr PickTables<bytes, step> pick_tables{};

/// How many bytes `pick` writes.
template <Index bytes>
inline constexpr Index pick_size = shuffles_across<bytes> ? widest_move : pick_width;

/// `pick` by shuffles of whole vectors, a pair of loads at a time.
template <Index bytes, Index step, bool reads_on, int... lane>
WINDROW_INLINE void pick_across(const Byte* from, Byte* to,
                                std::integer_sequence<int, lane...> /*lanes*/) noexcept {
  using Run [[gnu::vector_size(widest_move)]] = IntegerOfSize<bytes>;
  constexpr int size = sizeof...(lane);
  const auto run_at = [from](Index at) { return load<Run>(from + at * bytes); };
  Run picked;
  if constexpr (step == -1) {
    picked = __builtin_shufflevector(run_at(1 - size), Run{}, (size - 1 - lane)...);
  } else {
    // The last load starts early, unless it may read on to where the next element would be.
    constexpr int early = reads_on ? 0 : step - 1;
    constexpr int last = (step - 1) * size;
    constexpr auto place = [](int at, int first) {
      return at < first || at >= first + 2 * size ? -1 : at - first + (at >= last ? early : 0);
    };
    picked = __builtin_shufflevector(run_at(0), run_at(step == 2 ? last - early : size),
                                     place(lane * step, 0)...);
    if constexpr (step > 2) {
      Run rest = run_at(last - early);
      if constexpr (step == 4)
        rest = __builtin_shufflevector(run_at(2 * size), rest, place(lane * step, 2 * size)...);
      picked = __builtin_shufflevector(
          picked, rest,
          (lane * step < 2 * size ? lane
                                  : size + (step == 4 ? lane : place(lane * step, last)))...);
    }
  }
  __builtin_memcpy(to, &picked, sizeof picked);
}

/// Writes `pick_size<bytes>` bytes: the element at `from`, and those that follow it `step` apart.
/// With `reads_on`, it may read the gap after the last of them.
template <Index bytes, Index step, bool reads_on = false>
WINDROW_INLINE void pick(const Byte* from, Byte* to) noexcept {
  if constexpr (shuffles_across<bytes>) {
    pick_across<bytes, step, reads_on>(from, to,
                                       std::make_integer_sequence<int, widest_move / bytes>{});
  } else {
    constexpr auto& tables = pick_tables<bytes, step>;
    auto picked = look_up(from + tables.offset[0], 16 * step, tables.index[0]);
#pragma GCC unroll 4
    for (Index load = 1; load < tables.loads; ++load)
      picked |= look_up(from + tables.offset[load], 16 * step, tables.index[load]);
    __builtin_memcpy(to, &picked, sizeof picked);
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
