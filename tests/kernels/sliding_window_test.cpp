/// \file
/// A window's travel along one axis, against a walk along it.
#include <doctest/doctest.h>

#include <windrow/kernels/sliding_window.hpp>

#include "support/layer_oracles.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using detail::WindowAxis;

TEST_CASE("a window's positions and taps are those that a walk along the axis finds") {
  test::Random random{1};
  const auto between = [&](int low, int high) {
    return static_cast<int>(random.between(low, high));
  };
  for (int round = 0; round < 500; ++round) {
    CAPTURE(round);
    const test::naive::Axis naive{between(0, 9), between(1, 4), between(1, 3),
                                  between(1, 3), between(0, 5), between(0, 5)};
    const auto axis = detail::slide(WindowAxis{naive.extent, 0, naive.taps, naive.stride,
                                               naive.dilation, naive.before, naive.after},
                                    Padding::Mode::Explicit);
    REQUIRE(axis.ok() == (naive.travel() >= 0));
    if (!axis) continue;
    REQUIRE(axis->output == naive.positions());
    for (int position = 0; position < axis->output; ++position) {
      const auto [first, last] = axis->taps_inside(position);
      for (int tap = 0; tap < naive.taps; ++tap) {
        const int at = naive.coordinate(position, tap);
        REQUIRE((tap >= first && tap < last) == (at >= 0 && at < naive.extent));
      }
    }
  }
}

TEST_CASE("SAME padding puts the smaller half first") {
  const WindowAxis axis = *detail::slide(WindowAxis{7, 0, 4, 2, 1, 0, 0}, Padding::Mode::Same);
  CHECK(axis.output == 4);
  CHECK(axis.before == 1);
  CHECK(axis.after == 2);
}

TEST_CASE("an overhanging window is kept only if it starts on the image") {
  const auto positions = [](Index extent, Index after) {
    return detail::slide(WindowAxis{extent, 0, 2, 3, 1, 0, after}, Padding::Mode::Explicit,
                         detail::Overhang::Keep)
        ->output;
  };
  CHECK(positions(4, 0) == 2);
  CHECK(positions(3, 1) == 1);
}

TEST_CASE("a reach that would overflow is refused") {
  constexpr Index huge = detail::max_bytes / 8;
  const auto axis = detail::slide(WindowAxis{4, 0, huge, 1, huge, 0, 0}, Padding::Mode::Same);
  CHECK(axis.status().error == Error::TooLarge);
  CHECK(axis.status().subject == Subject::Dilation);
}

}  // namespace
