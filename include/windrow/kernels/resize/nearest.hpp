/// \file
/// Resizes by the nearest neighbour, on bytes. A row that repeats the one above is copied whole.
#pragma once

#include <windrow/kernels/resize/sampling.hpp>
#include <windrow/simd/moves.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// Covers each pixel with the widest moves that fit, of which the last overlaps the one before.
template <Index piece>
void pick_pixels(const ResizePlan& plan, const Sampler& columns, const Byte* from,
                 Byte* to) noexcept {
  if constexpr (piece > 1)
    if (plan.pixel < piece) return pick_pixels<piece / 2>(plan, columns, from, to);
  const Index pixel = plan.pixel;
  const Index width = plan.x.to;
  const Sampler sampler = columns;  // A copy, which stores of bytes cannot change.
  for (Index x = 0; x < width; ++x, to += pixel) {
    const Byte* const source = from + sampler.nearest_to(x) * pixel;
    for (Index i = 0; i < pixel - piece; i += piece) move_bytes<piece>(source + i, to + i);
    move_bytes<piece>(source + pixel - piece, to + pixel - piece);
  }
}

inline void resize_nearest(const ResizePlan& plan, const Byte* input, Byte* output,
                           Range rows) noexcept {
  const Sampler down{plan.y};
  const Sampler across{plan.x};
  const Index pitch = plan.x.to * plan.pixel;
  for (Index row = rows.begin, above = -1; row < rows.end; ++row) {
    const Index source = row / plan.y.to * plan.y.from + down.nearest_to(row % plan.y.to);
    Byte* const to = output + row * pitch;
    if (std::exchange(above, source) == source)
      __builtin_memcpy(to, to - pitch, static_cast<std::size_t>(pitch));
    else
      pick_pixels<widest_move>(plan, across, input + source * plan.x.from * plan.pixel, to);
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
