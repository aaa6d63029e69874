/// \file
/// A variable that holds the recent past of a stream. It lies in a longer track, along which it
/// moves as frames arrive, and only at the track's end is it copied back to the start.
#pragma once

#include <windrow/graph/plan.hpp>

namespace windrow::detail {

/// The bytes before a track. They end in its position.
inline constexpr Index track_header = tensor_alignment;

/// `to` may overlap `from`, if it starts earlier. A small C library would go byte by byte.
WINDROW_INLINE void move_down(Byte* to, const Byte* from, Index bytes) noexcept {
  if constexpr (sizeof(void*) >= 8) {
    __builtin_memmove(to, from, static_cast<std::size_t>(bytes));
  } else {
    const auto move = [&]<typename Word>(Word word) WINDROW_INLINE_LAMBDA {
      store(to, load<Word>(from));
      to += sizeof word, from += sizeof word;
    };
    // One register where the core has vectors, and otherwise four words.
    using Line [[gnu::vector_size(16), gnu::aligned(1), gnu::may_alias]] = Byte;
    for (Index lines = bytes / 16; lines > 0; --lines, to += 16, from += 16)
      *reinterpret_cast<Line*>(to) = *reinterpret_cast<const Line*>(from);
    if ((bytes & 8) != 0) move(std::uint32_t{}), move(std::uint32_t{});
    if ((bytes & 4) != 0) move(std::uint32_t{});
    if ((bytes & 2) != 0) move(std::uint16_t{});
    if ((bytes & 1) != 0) move(Byte{});
  }
}

/// A step that opens the next window. All four count bytes.
struct Slide {
  Index skipped;  ///< The start of the old variable, which the window leaves out.
  Index kept;     ///< The rest of it, with which the window starts.
  Index lead;     ///< The start of the window, which the new variable leaves out.
  Index slack;    ///< By how much the track is longer than a window.

  /// Longer tracks would copy less often, but a microcontroller's RAM is scarcer than its time.
  static constexpr Index most_hops = 4;

  static constexpr Slide of(Index skipped, Index kept, Index lead) noexcept {
    const Index hop = skipped + lead;
    return {skipped, kept, lead, min_of(kept / hop, most_hops) * hop};
  }

  static void run(const Call& call) noexcept {
    const auto [skipped, kept, lead, slack] = call.parameters<Slide>();
    Byte* const track = call.output + track_header;
    Index window = position_on(track) + skipped;
    if (window > slack) move_down(track, track + std::exchange(window, 0), kept);
    position_on(track) = window + lead;
  }
};

/// A step that copies a few neighbouring bytes, such as new frames. Its parameter is their count.
inline void copy_short_run(const Call& call) noexcept {
  move_down(call.output, call.inputs[0], call.parameters<Index>());
}

}  // namespace windrow::detail
