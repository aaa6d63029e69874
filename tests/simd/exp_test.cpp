#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <windrow/core/exponential.hpp>
#include <windrow/simd/exp.hpp>

namespace {

using namespace windrow::detail;

float vector_exp(float x) {
  float all[lanes<float>];
  store_vector(all, lane_exp(splat(x)));
  return all[lanes<float> - 1];
}

TEST_CASE("the vector exponential is within 2 ulp wherever the result is finite") {
  double worst = 0;
  for (std::uint32_t bits = 0; bits < std::bit_cast<std::uint32_t>(110.0F); bits += 9973)
    for (const float x : {std::bit_cast<float>(bits), -std::bit_cast<float>(bits)}) {
      const double exact = std::exp(double{x});
      if (exact > std::numeric_limits<float>::max()) continue;
      if (flushes_subnormals && exact < std::numeric_limits<float>::min() && vector_exp(x) == 0)
        continue;
      const double ulp = std::ldexp(1.0, std::max(std::ilogb(exact) - 23, -149));
      const double error = std::abs(vector_exp(x) - exact) / ulp;
      if (!(error <= worst)) worst = std::isnan(error) ? 1e9 : error;
    }
  CHECK(worst <= 2);
}

TEST_CASE("the vector exponential is safe at the extremes") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  CHECK(vector_exp(0) == 1);
  for (const float x : {88.73F, 200.0F, 3e38F, infinity}) CHECK(vector_exp(x) == infinity);
  for (const float x : {-104.0F, -200.0F, -3e38F, -infinity}) CHECK(vector_exp(x) == 0);
  CHECK(std::isnan(vector_exp(std::numeric_limits<float>::quiet_NaN())));
}

TEST_CASE("the constexpr exponential is accurate, and the same in the compiler as at run time") {
  double worst = 0;
  for (int step = -7000; step <= 7000; ++step)
    worst = std::max(worst, std::abs(exponential(step / 10.0) / std::exp(step / 10.0) - 1));
  CHECK(worst < 0x1p-42);

  constexpr double in_the_compiler = exponential(-3.3);
  const volatile double unknown = -3.3;
  CHECK(exponential(unknown) == in_the_compiler);
  static_assert(exponential(0) == 1 && exponential(-1e300) > 0 && exponential(1e300) < 1e305);
}

}  // namespace
