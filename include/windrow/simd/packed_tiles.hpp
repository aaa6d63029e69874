/// \file
/// The inner loops of int8 filters on Cortex-M, over records that the compiler has packed.
/// `kernels/packed/formats.hpp` lays the records out, and `record.hpp` there is the loops' twin in
/// plain C++. Each loop saturates its results to int8.
#pragma once

#include <windrow/simd/target.hpp>

namespace windrow::detail {

enum class PackedTiles : std::uint8_t { None, Halfwords, Vectors };

/// Some groups of four filters, for one pixel or two. The assembly relies on the members' order.
struct TileJob {
  const std::int8_t* patch;
  Index steps;  ///< Along a patch; at least 1.
  std::int8_t* output;
  Index pitch;               ///< From the first pixel's results to the second's.
  std::int32_t rounds_away;  ///< 0 if no negative result survives, so that halves may all go up.
  const std::int8_t* second_patch;
  std::int8_t* output_end;  ///< Of the first pixel.
  std::int32_t zero_point;
  const Byte* records;
};

/// Some groups of channels of a depthwise filter, for a run of pixels. Likewise.
struct TapJob {
  std::int32_t rounds_away;
  Index pairs;  ///< Of taps, after the first tap; at least 1.
  std::int8_t* output;
  const Index* offsets;  ///< Of each tap, from `input`.
  const std::int8_t* input;
  const Byte* records;
  Index width;        ///< The channels to do.
  Index input_skip;   ///< From the end of those to the next pixel,
  Index output_skip;  ///< on each side.
  Index pixels;       ///< At least 1.
  std::int32_t zero_point;
};

inline namespace WINDROW_ISA {

#if defined(WINDROW_SIMD_DSP)
inline constexpr PackedTiles native_tiles = PackedTiles::Halfwords;
#elif defined(WINDROW_SIMD_HELIUM)
inline constexpr PackedTiles native_tiles = PackedTiles::Vectors;
#else
inline constexpr PackedTiles native_tiles = PackedTiles::None;
#endif

/// The tiles to plan for. The twin runs those that are not native.
#ifdef WINDROW_REHEARSAL
template <typename = void>
constexpr PackedTiles planned_tiles() noexcept {
  return static_cast<PackedTiles>(WINDROW_REHEARSAL);
}
#else
constexpr PackedTiles planned_tiles() noexcept { return native_tiles; }
#endif

#ifdef WINDROW_SIMD_ALIGNED_WORDS
inline constexpr bool tiles_need_aligned_words = true;
#else
inline constexpr bool tiles_need_aligned_words = false;
#endif

/// For two pixels of `Halfwords`, `job.patch` is what `widen_patches` made of both patches.
template <Index pixels>
WINDROW_NOINLINE void run_tiles(const TileJob& job) noexcept;
/// Writes 16 bytes for each step, after reading that step's 4 bytes of each patch.
inline void widen_patches(const std::int8_t* first, const std::int8_t* second, Index steps,
                          std::int8_t* to) noexcept;
/// With groups of `lanes` channels.
template <Index lanes>
WINDROW_NOINLINE void run_taps(const TapJob& job) noexcept;

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

#if defined(WINDROW_SIMD_DSP)
#include <windrow/simd/dsp/packed_tiles.hpp>
#elif defined(WINDROW_SIMD_HELIUM)
#include <windrow/simd/helium/packed_tiles.hpp>
#endif
