/// \file
/// Moving bytes without looking at them: whole registers, every n-th element, and past the cache.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/simd/vector.hpp>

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

inline constexpr Index cache_line = 64;

/// How far `at` is from the next address at which a vector is aligned, in elements.
template <typename T>
WINDROW_INLINE Index distance_to_alignment(const T* at) noexcept {
  return static_cast<Index>((0 - reinterpret_cast<std::uintptr_t>(at)) % widest_move / sizeof(T));
}

#ifdef WINDROW_SIMD_X86

inline constexpr bool has_streaming_stores = true;

/// Moves one vector to an aligned address without reading that line into the cache first.
WINDROW_INLINE void stream_vector(const void* from, void* to) noexcept {
  WINDROW_MM(stream_ps)
  (static_cast<float*>(to), lane_bit_cast<float>(load_vector(static_cast<const Byte*>(from))));
}

/// Orders streamed stores before later ones, so that other threads see them.
WINDROW_INLINE void finish_streaming() noexcept { _mm_sfence(); }

#else

inline constexpr bool has_streaming_stores = false;
void stream_vector(const void* from, void* to) noexcept;
void finish_streaming() noexcept;

#endif

#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 >= 256

/// Whether vectors are so wide that rows of half a vector are common.
inline constexpr bool has_wide_vectors = true;

/// Writes one vector, from half a vector at each of two places.
WINDROW_INLINE void join_halves(const Byte* first, const Byte* second, Byte* to) noexcept {
#if WINDROW_SIMD_X86 == 256
  const auto half = [](const Byte* at) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  };
  store_vector<Byte>(to, _mm256_set_m128i(half(second), half(first)));
#else
  const auto half = [](const Byte* at) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
  };
  store_vector<Byte>(to, _mm512_inserti64x4(_mm512_castsi256_si512(half(first)), half(second), 1));
#endif
}

#else

inline constexpr bool has_wide_vectors = false;
void join_halves(const Byte* first, const Byte* second, Byte* to) noexcept;

#endif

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

// `look_up` shuffles the 16 bytes at `from`, and on wide back ends those `next` bytes further on.
#if defined(WINDROW_SIMD_X86) && WINDROW_SIMD_X86 >= 256

inline constexpr Index pick_width = 32;

WINDROW_INLINE __m256i look_up(const Byte* from, Index next, const Byte* index) noexcept {
  const auto half = [](const Byte* at) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  };
  return _mm256_shuffle_epi8(_mm256_set_m128i(half(from + next), half(from)),
                             _mm256_broadcastsi128_si256(half(index)));
}

#elif defined(WINDROW_SIMD_X86) && defined(__SSE4_1__)

inline constexpr Index pick_width = 16;

WINDROW_INLINE __m128i look_up(const Byte* from, Index /*next*/, const Byte* index) noexcept {
  return _mm_shuffle_epi8(load_vector(from), load_vector(index));
}

#elif defined(WINDROW_SIMD_NEON)

inline constexpr Index pick_width = 16;

WINDROW_INLINE uint8x16_t look_up(const Byte* from, Index /*next*/, const Byte* index) noexcept {
  return vqtbl1q_u8(vld1q_u8(from), vld1q_u8(index));
}

#else

/// This back end cannot shuffle bytes.
inline constexpr Index pick_width = 0;
std::uint32_t look_up(const Byte* from, Index next, const Byte* index) noexcept;

#endif

/// Writes `pick_width` bytes: the element at `from`, and those that follow it `step` apart.
template <Index bytes, Index step>
WINDROW_INLINE void pick(const Byte* from, Byte* to) noexcept {
  constexpr auto& tables = pick_tables<bytes, step>;
  auto picked = look_up(from + tables.offset[0], 16 * step, tables.index[0]);
#pragma GCC unroll 4
  for (Index load = 1; load < tables.loads; ++load)
    picked |= look_up(from + tables.offset[load], 16 * step, tables.index[load]);
  __builtin_memcpy(to, &picked, sizeof picked);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
