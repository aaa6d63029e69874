/// \file
/// Every operation on a `Batch` gives what plain C++ does, lane by lane, also at the edges.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <windrow/kernels/expressions.hpp>

#include "kernels/wide_integers.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using Wide = test::TwiceLongest;

template <typename B>
B random_batch(test::Random& random) {
  using T = typename B::value_type;
  using Limits = std::numeric_limits<T>;
  T values[B::size];
  for (T& value : values)
    value = random.one_in(2) ? random.value<T>()
                             : random.pick<T>({Limits::lowest(), Limits::max(), 0, 1, 3, T(-1)});
  return B::load(values);
}

template <typename B>
bool has_lanes(const B& batch, const auto& expected) {
  using T = typename B::value_type;
  T stored[B::size];
  batch.store(stored);
  for (Index i = 0; i < B::size; ++i)
    if (stored[i] != static_cast<T>(expected(i)) || batch[i] != stored[i]) return false;
  return true;
}

TEST_CASE_TEMPLATE("integer batches wrap, and nothing is undefined", B, Batch<std::int8_t>,
                   Batch<std::uint8_t, 1>, Batch<std::uint16_t>, Batch<std::int32_t>,
                   Batch<std::make_unsigned_t<test::Longest>, 4>) {
  using T = typename B::value_type;
  test::Random random{1};
  for (int round = 0; round < 200; ++round) {
    const auto a = random_batch<B>(random);
    const auto b = random_batch<B>(random);
    const auto count = static_cast<int>(random.between(-1, 66));
    const bool shifts_out = count < 0 || count >= 8 * int{sizeof(T)};
    REQUIRE(has_lanes(a * b - a + 300, [&](Index i) {
      return std::uint64_t(a[i]) * std::uint64_t(b[i]) - std::uint64_t(a[i]) + 300;
    }));
    REQUIRE(has_lanes(a / b, [&](Index i) { return b[i] == 0 ? 0 : Wide{a[i]} / b[i]; }));
    REQUIRE(has_lanes((~a & b) ^ (-a | 5),
                      [&](Index i) { return (~Wide{a[i]} & b[i]) ^ (-Wide{a[i]} | 5); }));
    REQUIRE(has_lanes(a << count,
                      [&](Index i) { return shifts_out ? 0 : std::uint64_t(a[i]) << count; }));
    REQUIRE(has_lanes(a >> count, [&](Index i) {
      return Wide{a[i]} >> (shifts_out ? 8 * int{sizeof(Wide)} - 1 : count);
    }));
    REQUIRE(has_lanes(select(a < b && !(a == 3), max(a, b), min(a, 7)), [&](Index i) {
      return a[i] < b[i] && a[i] != 3 ? b[i] : std::min<T>(a[i], 7);
    }));
  }
}

TEST_CASE("a number that the elements cannot hold keeps its meaning") {
  test::Random random{2};
  const auto a = random_batch<Batch<std::uint8_t, 16>>(random);
  REQUIRE(has_lanes(a < 300, [&](Index) { return true; }));
  REQUIRE(has_lanes(-1 >= a || a == 256, [&](Index) { return false; }));
  REQUIRE(has_lanes(clamp(a, -5, 300), [&](Index i) { return a[i]; }));
  REQUIRE(has_lanes(a / 256, [&](Index) { return 0; }));
  REQUIRE(has_lanes(1000 / a, [&](Index i) { return a[i] == 0 ? 0 : 1000 / a[i]; }));
}

template <typename From, Index n, typename... To>
void check_casts(test::Random& random) {
  const auto check = [&]<typename T>(T /*zero*/) {
    for (int round = 0; round < 50; ++round) {
      auto x = random_batch<Batch<From, n>>(random);
      if constexpr (std::is_floating_point_v<From> && std::is_integral_v<T> &&
                    !std::is_same_v<T, bool>) {
        x = select(x == 3, std::numeric_limits<From>::quiet_NaN(),
                   x * random.pick<From>({1, 40, From(1 << 30)}));
        using Limits = std::numeric_limits<T>;
        REQUIRE(has_lanes(cast<T>(x), [&](Index i) -> T {
          if (x[i] >= static_cast<From>(Limits::max())) return Limits::max();
          return std::isnan(x[i]) ? 0 : static_cast<T>(std::max<From>(x[i], Limits::lowest()));
        }));
      } else {
        REQUIRE(has_lanes(cast<T>(x), [&](Index i) { return x[i]; }));
      }
    }
  };
  (check(To{}), ...);
}

TEST_CASE("a cast wraps integers, and saturates floats") {
  test::Random random{3};
  constexpr Index n = Batch<float>::size;
  check_casts<std::uint8_t, n, std::int16_t, float, std::int64_t, bool>(random);
  check_casts<std::int8_t, 2 * n, std::uint16_t, std::int32_t, double>(random);
  check_casts<std::uint16_t, 2 * n, std::int8_t, float>(random);
  check_casts<std::int32_t, n, std::uint8_t, std::int16_t, std::uint64_t>(random);
  check_casts<std::uint64_t, n, std::uint8_t, std::int32_t, float>(random);
  check_casts<float, n, std::uint8_t, std::int16_t, std::int32_t, std::uint32_t, double, bool>(
      random);
  check_casts<double, 2, std::int8_t, std::int32_t, std::int64_t>(random);
}

TEST_CASE_TEMPLATE("float batches follow IEEE arithmetic", B, Batch<float>, Batch<float, 2>,
                   Batch<double>, Batch<long double, 2>) {
  using T = typename B::value_type;
  test::Random random{4};
  const B nan = B::all(std::numeric_limits<T>::quiet_NaN());
  for (int round = 0; round < 50; ++round) {
    const auto a = random_batch<B>(random);
    REQUIRE(has_lanes(sqrt(abs(a)) / 3, [&](Index i) { return std::sqrt(std::abs(a[i])) / 3; }));
    REQUIRE(has_lanes(max(a, nan), [&](Index i) { return a[i]; }));
    REQUIRE(has_lanes(min(nan, a) != a && !(nan <= a), [&](Index) { return true; }));
    REQUIRE(has_lanes(cast<T>(a >= 1) + B::indices(),
                      [&](Index i) { return (a[i] >= 1 ? 1 : 0) + i; }));
  }
  CHECK(std::signbit((-B::all(0))[0]));
  CHECK(!std::signbit(abs(-B::all(0))[0]));
}

TEST_CASE("exp, log and tanh of floats are within their stated ulp") {
  const auto ulp_off = [](float got, double exact) {
    if (std::isnan(exact) || std::isinf(static_cast<float>(exact)))
      return got == static_cast<float>(exact) || (std::isnan(exact) && std::isnan(got)) ? 0 : 1e9;
    if (detail::flushes_subnormals && got == 0 && std::abs(exact) < 0x1p-126) return 0.0;
    return std::abs(got - exact) / std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
  };
  const auto check = [&](float x) {
    if (detail::flushes_subnormals && std::fpclassify(x) == FP_SUBNORMAL) return;
    const auto batch = Batch<float>::all(x);
    INFO(x);
    REQUIRE((ulp_off(exp(batch)[0], std::exp(double{x})) <= 2 &&
             ulp_off(log(batch)[0], std::log(double{x})) <= 2 &&
             ulp_off(tanh(batch)[0], std::tanh(double{x})) <= 4));
  };
  for (std::uint32_t i = 0; i < 20000; ++i) check(std::bit_cast<float>(i * 214741));
  for (int i = -10000; i < 10000; ++i) check(static_cast<float>(i) / 2999);
  for (const float x : {0.0F, -0.0F, 1.0F, INFINITY, -INFINITY, NAN}) check(x);
  CHECK(log(exp(tanh(Batch<double, 2>::all(0.5))))[1] ==
        doctest::Approx(std::tanh(0.5)).epsilon(1e-14));
}

}  // namespace
