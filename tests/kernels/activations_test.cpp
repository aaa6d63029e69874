/// \file
/// The activations and `sqrt`: floats against the maths library, and every int8 input against
/// TensorFlow Lite's definitions.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <limits>
#include <numeric>
#include <string>
#include <vector>
#include <windrow/kernels/hard_swish.hpp>
#include <windrow/kernels/leaky_relu.hpp>
#include <windrow/kernels/logistic.hpp>
#include <windrow/kernels/relu.hpp>
#include <windrow/kernels/sqrt.hpp>
#include <windrow/kernels/tanh.hpp>

#include "support/guarded_buffer.hpp"
#include "support/pointwise_oracles.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
namespace oracle = test::pointwise;
using oracle::Wide;
using std::int8_t;
using Floats = TensorAccessor<float>;
using Int8s = TensorAccessor<int8_t>;

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Both signs of every size from 2^-40 to 2^8, densely where curves bend, and the special values.
std::vector<float> float_samples() {
  test::Random random{1};
  std::vector<float> samples{0, infinity, std::nanf(""), 3, -3, 6, 3e38F, -3e38F};
  while (samples.size() < 4001) {
    const int exponent = random.one_in(2) ? 0 : static_cast<int>(random.between(-40, 5));
    samples.push_back(std::ldexp(random.value<float>(), exponent));
  }
  return samples;
}

/// Also checks that a result does not depend on whether it falls in a vector or in a tail.
void check_floats(const auto& kernel, const auto& exact, double relative, double absolute = 0) {
  const test::GuardedBuffer<float> in{float_samples()};
  const test::GuardedBuffer<float> out{in.size()};
  REQUIRE(kernel(Floats{in.data(), Shape{in.size()}}, Floats{out.data(), Shape{in.size()}}).ok());
  for (Index i = 0; i < in.size(); ++i) {
    CAPTURE(in[i]);
    const auto wanted = static_cast<float>(exact(double{in[i]}));
    if (std::isnan(wanted))
      REQUIRE(std::isnan(out[i]));
    else if (out[i] != wanted)
      REQUIRE(std::abs(double{out[i] - wanted}) <= absolute + relative * std::abs(double{wanted}));

    float alone = in[i];
    REQUIRE(kernel(Floats{&alone, Shape{}}, Floats{&alone, Shape{}}).ok());
    REQUIRE((alone == out[i] || std::isnan(wanted)));
  }
}

/// Every input, under 60 random quantisations whose ratio is within 2^`spread` of 1.
void check_int8(const auto& kernel, const auto& exact, int spread) {
  test::Random random{2};
  const auto quantization = [&](float around, int octaves) {
    const auto exponent = static_cast<int>(random.between(-octaves, octaves));
    return Quantization{std::ldexp(around * (1 + random.value<float>() / 32), exponent),
                        random.value<int8_t>()};
  };
  constexpr Index count = 256 + 7;
  const test::GuardedBuffer<int8_t> in{count};
  const test::GuardedBuffer<int8_t> out{count};
  for (Index i = 0; i < count; ++i) in[i] = static_cast<int8_t>(i);
  for (int round = 0; round < 60; ++round) {
    const Quantization from = quantization(0.05F, 6);
    const Quantization to = quantization(from.scale, round % 2 == 0 ? 1 : spread);
    INFO(from.scale, " to ", to.scale);
    REQUIRE(kernel(Int8s{in.data(), Shape{count}}, Int8s{out.data(), Shape{count}}, from, to).ok());
    for (Index i = 0; i < count; ++i) {
      const Wide steps = exact(Wide{in[i] - from.zero_point}, from.scale, to.scale);
      REQUIRE(int{out[i]} == int{oracle::stored<int8_t>(steps + to.zero_point)});
    }
  }
}

/// The int8 oracle that rounds a real function.
auto rounded(double (*function)(double)) {
  return [=](Wide x, float sx, float so) {
    return oracle::steps(function(static_cast<double>(x) * double{sx}) / double{so});
  };
}

double real_logistic(double x) { return 1 / (1 + std::exp(-x)); }
double real_tanh(double x) { return std::tanh(x); }
double real_hard_swish(double x) { return x * std::clamp(x + 3, 0.0, 6.0) / 6; }

TEST_CASE("the rectifiers clamp floats, and rescale and clamp int8") {
  const auto check = [](const auto& kernel, float low, float high) {
    check_floats(
        kernel, [=](double x) { return std::clamp<double>(x, low, high); }, 0);
    check_int8(
        kernel, [=](auto... x) { return oracle::bounded_relu(x..., low, high); }, 30);
  };
  check([](auto... arguments) { return relu(arguments...); }, 0, infinity);
  check([](auto... arguments) { return relu6(arguments...); }, 0, 6);
  check([](auto in, auto out, auto... q) { return bounded_relu(in, out, -2.5F, 0.75F, q...); },
        -2.5F, 0.75F);
}

TEST_CASE("leaky_relu scales negative values by any alpha") {
  for (const float alpha : {0.01F, 1.7F, 0.0F, -0.3F}) {
    CAPTURE(alpha);
    const auto kernel = [=](auto in, auto out, auto... q) {
      return leaky_relu(in, out, alpha, q...);
    };
    check_floats(
        kernel, [=](double x) { return x < 0 ? x * double{alpha} : x; }, 0);
    check_int8(
        kernel, [=](auto... x) { return oracle::leaky_relu(x..., alpha); }, 30);
  }
}

TEST_CASE("logistic is accurate into both tails") {
  const auto kernel = [](auto... arguments) { return logistic(arguments...); };
  check_floats(kernel, real_logistic, 4e-7, 1e-38);
  check_int8(kernel, rounded(real_logistic), 6);
}

TEST_CASE("tanh keeps its relative accuracy near zero") {
  const auto kernel = [](auto... arguments) { return windrow::tanh(arguments...); };
  check_floats(kernel, real_tanh, 6e-7);
  check_int8(kernel, rounded(real_tanh), 6);
}

TEST_CASE("int8 logistic and tanh step at the very floats at which TensorFlow Lite's do") {
  std::ifstream file{WINDROW_FIXTURES "/curve_steps.txt"};
  std::string name;
  int checked = 0;
  for (std::uint32_t bits = 0; file >> name >> std::hex >> bits >> std::dec;) {
    // The input 1 or -1 stands for the scale itself.
    const auto x = std::bit_cast<float>(bits);
    for (int wanted = 0, ulps = -1; ulps <= 0 && file >> wanted; ++ulps, ++checked) {
      int8_t value = x < 0 ? -1 : 1;
      const Int8s tensor{&value, Shape{}};
      const Quantization from{std::abs(std::bit_cast<float>(bits - (ulps < 0 ? 1 : 0))), 0};
      REQUIRE((name == "TANH" ? windrow::tanh(tensor, tensor, from, {0x1p-7F, 0})
                              : logistic(tensor, tensor, from, {0x1p-8F, -128}))
                  .ok());
      INFO(name, " at ", x);
      CHECK(int{value} == wanted);
    }
  }
  CHECK(checked == 2 * 2 * 255);
}

TEST_CASE_TEMPLATE("the compiler fills the same table as the run time", Curve,
                   detail::LogisticCurve, detail::TanhCurve) {
  static constexpr float scales[][2] = {
      {0x1.308f5ep-4F, 0x1p-7F}, {0x1p-80F, 0x1p-80F}, {0x1p40F, 0x1p-80F}, {0x1p40F, 0x1p40F}};
  constexpr auto table = [](int i) {
    return *detail::make_curve<int8_t>(Curve{}, {scales[i][0], 3}, {scales[i][1], -2});
  };
  constexpr detail::Lookup<int8_t> compiled[] = {table(0), table(1), table(2), table(3)};
  for (int i = 0; i < 4; ++i) CHECK(std::ranges::equal(compiled[i].table, table(i).table));
}

TEST_CASE("hard_swish follows the 16-bit arithmetic of TensorFlow Lite") {
  const auto kernel = [](auto... arguments) { return hard_swish(arguments...); };
  check_floats(kernel, real_hard_swish, 4e-7);
  const auto exact = [](Wide x, float sx, float so) {
    return sx / 128 < so ? oracle::hard_swish(x, sx, so) : rounded(real_hard_swish)(x, sx, so);
  };
  check_int8(kernel, exact, 12);
}

TEST_CASE("sqrt is correctly rounded, at run time and in the compiler's arithmetic") {
  check_floats([](auto in, auto out) { return windrow::sqrt(in, out); },
               [](double x) { return std::sqrt(x); }, 0);
  for (const float x : float_samples())
    if (x >= 0) REQUIRE(static_cast<float>(detail::RootCurve::real(x)) == std::sqrt(x));
  static_assert(detail::SquareRoot{}(2.25F) == 1.5F);
}

TEST_CASE("activations refuse what they cannot compute, by name") {
  float reals[4]{};
  int8_t bytes[4]{};
  const Floats x{reals, Shape{2}};
  const Floats y{reals + 2, Shape{2}};
  const Int8s q{bytes, Shape{4}};
  CHECK(bounded_relu(x, y, 1, 0).subject == Subject::Activation);
  CHECK(leaky_relu(x, y, std::nanf("")).subject == Subject::Alpha);
  CHECK(relu(x, Floats{reals + 2, Shape{1}}).error == Error::ExtentMismatch);
  CHECK(relu(x, Floats{reals + 1, Shape{2}}).error == Error::Overlap);
  CHECK(logistic(q, q).error == Error::NotQuantized);
  CHECK(logistic(q, q, {1, 0}, {-1, 0}).error == Error::BadScale);
  CHECK(logistic(q, q, {1, 128}, {1, 0}).subject == Subject::ZeroPoint);
}

}  // namespace
