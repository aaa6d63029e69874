/// \file
/// Each word of the vector vocabulary agrees with plain arithmetic, at the edges too.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <windrow/simd/conversions.hpp>
#include <windrow/simd/integer_sums.hpp>
#include <windrow/simd/vector.hpp>

#include "support/guarded_buffer.hpp"
#include "support/random.hpp"
#include "support/reference_sum.hpp"

namespace {

using namespace windrow;
using namespace windrow::detail;
using std::int32_t;
using std::int64_t;

template <typename T>
using Lanes = std::array<T, sizeof(Vector<T>) / sizeof(T)>;

constexpr std::size_t width = lanes<int32_t>;

template <typename T>
Lanes<T> unpack(Vector<T> vector) {
  Lanes<T> all_lanes{};
  store_vector(all_lanes.data(), vector);
  return all_lanes;
}

/// Of every magnitude, with the ends of the type and the values around zero often.
template <typename T>
Lanes<T> random_lanes(test::Random& random) {
  using Limits = std::numeric_limits<T>;
  Lanes<T> values{};
  for (T& value : values)
    value = random.one_in(4) ? random.pick<T>({Limits::min(), Limits::max(), 0, 1, T(-1)})
                             : T(random.value<T>() >> random.between(0, Limits::digits));
  return values;
}

TEST_CASE("vector rescaling rounds twice, with a multiplier for each lane") {
  test::Random random{1};
  for (int round = 0; round < 4000; ++round) {
    auto value = random_lanes<int32_t>(random);
    auto mantissa = random_lanes<int32_t>(random);
    Lanes<int32_t> exponent{};
    Lanes<int32_t> expected{};
    for (std::size_t i = 0; i < width; ++i) {
      mantissa[i] = std::max(mantissa[i], -highest<int32_t>);
      exponent[i] = static_cast<int32_t>(random.between(-31, 31));
      if (exponent[i] > 0) value[i] >>= exponent[i];
      const int64_t raised = int64_t{value[i]} << std::max(exponent[i], 0);
      expected[i] = static_cast<int32_t>(test::ReferenceFactor::divide_by_power_of_two(
          (raised * mantissa[i] + (1 << 30)) >> 31, std::max(-exponent[i], 0)));
    }
    const Ints values = load_vector(value.data());
    REQUIRE(unpack(lane_rescale(values, load_vector(mantissa.data()),
                                load_vector(exponent.data()))) == expected);
    REQUIRE(unpack(lane_rescale(values, Multiplier{mantissa[0], exponent[0]}))[0] == expected[0]);
  }
}

TEST_CASE("a rounding shift sends halves away from zero, even at the ends of the type") {
  for (int32_t shift = 0; shift < 32; ++shift) {
    const int32_t half = shift == 0 ? 0 : 1 << (shift - 1);
    for (const int32_t value : {half, -half, half - 1, 1 - half, lowest<int32_t>, highest<int32_t>})
      CHECK(unpack(lane_rounding_shift(splat(value), splat(shift))).back() ==
            std::llround(std::ldexp(value, -shift)));
  }
}

TEST_CASE_TEMPLATE("a narrowing store saturates, and a widening load reads it back", T, std::int8_t,
                   std::uint8_t, std::int16_t, int32_t) {
  test::Random random{2};
  for (Index count = 0; count <= lanes<int32_t>; ++count) {
    test::GuardedBuffer<T> memory{count};
    for (int round = 0; round < 100; ++round) {
      const auto wide = random_lanes<int32_t>(random);
      Lanes<int32_t> expected{};
      std::transform(wide.begin(), wide.begin() + count, expected.begin(), [](int32_t value) {
        return std::clamp<int32_t>(value, lowest<T>, highest<T>);
      });
      store_narrowed_partial(memory.data(), load_vector(wide.data()), count);
      REQUIRE(std::equal(memory.begin(), memory.end(), expected.begin()));
      REQUIRE(unpack(load_widened_partial(memory.data(), count)) == expected);
      if (count < lanes<int32_t>) continue;
      store_narrowed(memory.data(), load_vector(wide.data()));
      REQUIRE(unpack(load_widened(memory.data())) == expected);
    }
  }
}

TEST_CASE_TEMPLATE("a saturating sum stops at the ends of its type", T, std::int8_t, std::uint8_t,
                   std::int16_t, int32_t) {
  test::Random random{3};
  for (int round = 0; round < 500; ++round) {
    const auto a = random_lanes<T>(random);
    const auto b = random_lanes<T>(random);
    Lanes<T> expected{};
    std::transform(a.begin(), a.end(), b.begin(), expected.begin(), [](int64_t x, int64_t y) {
      return static_cast<T>(std::clamp<int64_t>(x + y, lowest<T>, highest<T>));
    });
    REQUIRE(unpack(lane_saturating_sum(load_vector(a.data()), load_vector(b.data()))) == expected);
  }
}

TEST_CASE("partial loads and stores stop at their count, and lanes reduce") {
  for (Index count = 0; count <= lanes<float>; ++count) {
    test::GuardedBuffer<float> memory{count};
    store_partial(memory.data(), splat(2.0F), count);
    const Floats loaded = load_partial(memory.data(), count);
    CHECK(sum_of_lanes(loaded) == static_cast<float>(2 * count));
    CHECK(max_of_lanes(loaded) == (count > 0 ? 2 : 0));
  }
}

TEST_CASE("rounding to an integer sends halves away from zero, and tames the extremes") {
  const auto rounded = [](float value) { return unpack(lane_nearest(splat(value))).back(); };
  for (const float value : {0.49999997F, 0.5F, 1.5F, 2.5F, 2.4999998F, 8388607.5F, 1e9F}) {
    CHECK(rounded(value) == std::lround(double{value}));
    CHECK(rounded(-value) == -std::lround(double{value}));
  }
  CHECK(rounded(std::numeric_limits<float>::infinity()) == 1 << 30);
  CHECK(rounded(-1e20F) == -(1 << 30));
  CHECK(rounded(std::numeric_limits<float>::quiet_NaN()) == 0);
}

TEST_CASE("float arithmetic works lane by lane, and a clamp lets NaN through") {
  const Floats nine = splat(9.0F);
  CHECK(unpack(multiply_add(lane_sqrt(nine), nine, splat(4.5F))).back() == 31.5F);
  for (const float value : {0.0F, 2.0F, 0.3F, 1e30F, std::numeric_limits<float>::infinity()})
    CHECK(unpack(lane_sqrt(splat(value))).back() == std::sqrt(value));
  CHECK(unpack(to_floats(lane_truncate(splat(-2.9F)))).back() == -2);
  CHECK(std::isnan(unpack(lane_clamp(splat(std::nanf("")), splat(0.0F), nine)).back()));
}

}  // namespace
