/// \file
/// The quick way from sums to int8 results, against the definition, at the sums where a result
/// changes.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <windrow/simd/byte_results.hpp>

#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::detail;

constexpr Index width = lanes<std::int32_t>;

/// TensorFlow Lite's two roundings, for a right shift.
std::int64_t rescaled(std::int64_t sum, std::int64_t mantissa, int shift) {
  const std::int64_t product = (sum * mantissa + (1 << 30)) >> 31;
  const std::int64_t size = (std::abs(product) + (std::int64_t{1} << shift >> 1)) >> shift;
  return product < 0 ? -size : size;
}

std::int8_t quickly(const std::int32_t* words, const ByteResults& results, std::int64_t sum) {
  std::int32_t constants[QuickRescaler::words * width];
  for (Index i = 0; i < QuickRescaler::words * width; ++i) constants[i] = words[i / width];
  const Ints value = QuickRescaler{constants}(splat(static_cast<std::int32_t>(sum)));
  return results.narrow(value, value, value, value)[0];
}

TEST_CASE("where the quick rescaler accepts a channel, it is exact on both sides of every step") {
  test::Random random{1};
  int accepted = 0;
  for (int round = 0; round < 600; ++round) {
    // Few bits make ties.
    const auto mantissa = static_cast<std::int32_t>(random.between(1 << 30, highest<std::int32_t>) &
                                                    -(1 << random.pick({0, 0, 0, 6, 20, 30})));
    const auto shift = static_cast<int>(random.between(0, random.one_in(3) ? 31 : 17));
    const std::int32_t zero_point =
        random.pick<std::int32_t>({-128, 127, random.value<std::int8_t>()});
    const std::int32_t low = random.one_in(2) ? zero_point : -128;
    const std::int64_t reach = random.pick<std::int64_t>({1 << 12, 1 << 24, highest<std::int32_t>});
    const std::int64_t centre = reach == 1 << 12 ? random.between(-(1 << 30), 1 << 30) : 0;
    const Bounds<std::int64_t> sums{centre - reach, centre + reach};

    std::int32_t words[QuickRescaler::words]{};
    if (!QuickRescaler::prepare(
            {mantissa, -shift}, {low - zero_point, 127 - zero_point}, [&] { return sums; }, words))
      continue;
    ++accepted;
    const ByteResults results{zero_point, low, 127};
    const double step = std::ldexp(1.0, 31 + shift) / mantissa;
    int wrong = 0;
    for (int result = -258; result <= 258; ++result)
      for (int nearby = -2; nearby <= 2; ++nearby) {
        const double edge = std::abs(result) == 258 ? result * 1e10 : (result + 0.5) * step;
        const std::int64_t sum =
            std::clamp<std::int64_t>(std::llround(edge) + nearby, sums.low, sums.high);
        wrong += quickly(words, results, sum) !=
                 std::clamp<std::int64_t>(rescaled(sum, mantissa, shift) + zero_point, low, 127);
      }
    CAPTURE(mantissa);
    CAPTURE(shift);
    REQUIRE(wrong == 0);
  }
  CHECK(accepted > 200);
}

}  // namespace
