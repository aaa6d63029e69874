/// \file
/// The vector output stage against TensorFlow Lite's arithmetic, at ties and at the extremes.
#include <doctest/doctest.h>

#include <algorithm>
#include <windrow/simd/rescale.hpp>

#include "support/layer_oracles.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::detail;

constexpr Index width = lanes<std::int32_t>;

TEST_CASE("both rescalers and the store are exact for any sum, ties included") {
  test::Random random{1};
  for (int round = 0; round < 20000; ++round) {
    const bool rectified = random.one_in(2);
    const std::int32_t zero_point{random.value<std::int8_t>()};
    const auto low = static_cast<std::int32_t>(random.between(rectified ? zero_point : -128, 127));
    const auto high = static_cast<std::int32_t>(random.one_in(2) ? 127 : random.between(low, 127));

    std::int32_t sums[width];
    std::int32_t mantissas[width];
    std::int32_t exponents[width];
    std::int8_t wanted[width];
    for (Index lane = 0; lane < width; ++lane) {
      const auto shift = static_cast<int>(random.between(rectified ? 2 : 0, 31));
      const double fraction = random.pick({0.5, 1 - 0x1p-31, 0.75 + random.value<double>() / 33});
      const test::naive::Ratio ratio{std::ldexp(fraction, -shift)};
      const double tie =
          (static_cast<double>(random.between(-260, 260)) + 0.5) / std::ldexp(fraction, -shift);
      const double near = tie + static_cast<double>(random.between(-2, 2));
      sums[lane] = static_cast<std::int32_t>(
          std::clamp(random.one_in(8) ? near * 0x1p32 : near, -0x1p31, 0x1p31 - 1));
      mantissas[lane] = static_cast<std::int32_t>(ratio.mantissa);
      exponents[lane] = ratio.exponent;
      wanted[lane] = static_cast<std::int8_t>(
          std::clamp<std::int64_t>(ratio.times(sums[lane]) + zero_point, low, high));
    }

    const Ints mantissa = load_vector(mantissas);
    const Ints exponent = load_vector(exponents);
    const Ints steps = rectified ? RectifiedRescaler{mantissa, exponent}(load_vector(sums))
                                 : Rescaler{mantissa, exponent}(load_vector(sums));
    std::int8_t got[3 * width];
    const Int8Store write{zero_point, low, high};
    write(got, steps);
    write(got + width, splat<std::int32_t>(-1000), steps);
    CAPTURE(round);
    REQUIRE(std::equal(wanted, wanted + width, got));
    REQUIRE(std::count(got + width, got + 2 * width, low) == width);
    REQUIRE(std::equal(wanted, wanted + width, got + 2 * width));
  }
}

}  // namespace
