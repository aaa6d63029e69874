/// \file
/// Random windows, and the naive list of a window's points.
#pragma once

#include <vector>
#include <windrow/tensor/window.hpp>

#include "support/random_layout.hpp"

namespace windrow::test {

/// A window inside `shape`. Half of its axes are whole.
inline Window random_window(Random& random, const Shape& shape) {
  Window window;
  for (const Index extent : shape) {
    const Index start = random.between(0, extent / 2);
    const Dimension part{start, random.between((start + extent + 1) / 2, extent),
                         random.pick<Index>({1, 1, 2, 3})};
    window.push_back(random.one_in(2) ? Dimension{0, extent} : part);
  }
  return window;
}

/// In row-major order.
inline std::vector<Coordinates> points_of(const Window& window) {
  std::vector<Coordinates> points(1);
  for (Index axis = 0; axis < window.rank(); ++axis) {
    std::vector<Coordinates> deeper;
    for (const Coordinates& outer : points)
      for (Index i = window[axis].start; i < window[axis].end; i += window[axis].step)
        deeper.emplace_back(outer).push_back(i);
    points = deeper;
  }
  return points;
}

}  // namespace windrow::test
