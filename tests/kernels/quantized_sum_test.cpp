/// \file
/// Quantised sums equal TensorFlow Lite's arithmetic, in the vector form and in the scalar one.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>
#include <windrow/kernels/elementwise/engine.hpp>
#include <windrow/kernels/elementwise/quantized_sum.hpp>

#include "support/random.hpp"
#include "support/reference_sum.hpp"

namespace {

using namespace windrow;
using detail::QuantizedSum;
using detail::SumForm;

constexpr Index pair_count = 65536;

/// Every pair of bytes; for int16, the four corners and then random pairs.
template <typename T>
struct Pairs {
  std::vector<T> a = std::vector<T>(pair_count);
  std::vector<T> b = a;

  Pairs() {
    test::Random random{1};
    const auto corner = [](std::size_t bit) { return static_cast<T>(bit != 0 ? 32767 : -32768); };
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i] = sizeof(T) == 1 ? static_cast<T>(i >> 8) : i < 4 ? corner(i & 1) : random.value<T>();
      b[i] = sizeof(T) == 1 ? static_cast<T>(i) : i < 4 ? corner(i & 2) : random.value<T>();
    }
  }
};

template <typename T, typename Oracle>
Index count_mismatches(const Result<QuantizedSum<T>>& sum, const Oracle& oracle) {
  static const Pairs<T> pairs;
  REQUIRE(sum.ok());
  std::vector<T> out(pair_count);
  detail::elementwise_row(*sum, pairs.a.data(), pairs.b.data(), out.data(), pair_count);
  Index mismatches = 0;
  for (std::size_t i = 0; i < out.size(); ++i) {
    const T expected = oracle(pairs.a[i], pairs.b[i]);
    if (out[i] != expected || (*sum)(pairs.a[i], pairs.b[i]) != expected) ++mismatches;
  }
  return mismatches;
}

template <typename T>
void check_scales(test::Random& random, float a_scale, float b_scale, float out_scale) {
  const Quantization a{a_scale, random.value<T>()};
  const Quantization b{b_scale, random.value<T>()};
  const Quantization out{out_scale, random.value<T>()};
  const bool subtracts = random.one_in(3);
  INFO(a_scale, " ", b_scale, " ", out_scale, ", subtracting: ", subtracts);
  CHECK(count_mismatches(QuantizedSum<T>::make(a, b, out, Activation::None,
                                               subtracts ? SumForm::Subtract : SumForm::Add),
                         test::ReferenceSum<T, Quantization>{a, b, out, subtracts ? -1 : 1}) == 0);
}

/// Spread evenly over the exponents in `[low, high]`.
float random_scale(test::Random& random, Index low, Index high) {
  return std::exp2(static_cast<float>(random.between(low * 4096, high * 4096)) / 4096);
}

TEST_CASE_TEMPLATE("a quantised sum is exact at ordinary and at extreme scales", T, std::int8_t,
                   std::uint8_t, std::int16_t) {
  test::Random random{2};
  for (int round = 0; round < 40; ++round) {
    const Index least = round % 2 == 0 ? -2 : -12;
    const Index most = round % 2 == 0 ? 1 : 9;
    const float a = random_scale(random, least, most);
    const float b = random.one_in(4) ? a : random_scale(random, least, most);
    check_scales<T>(random, a * 0.03F, b * 0.03F, 0.03F);
  }
  check_scales<T>(random, 63.4F, 63.5F, 1);  // The largest estimate that fits.
  check_scales<T>(random, 126.9F, 0.01F, 1);
  check_scales<T>(random, 1e-20F, 1e10F, 1e10F);
  check_scales<T>(random, 1e-20F, 1e-20F, 1e10F);
}

TEST_CASE_TEMPLATE("a quantised sum is exact where halves and near halves are common", T,
                   std::int8_t, std::uint8_t, std::int16_t) {
  test::Random random{3};
  const float scales[][3]{{0.1F, 0.1F, 0.2F}, {1, 1, 1},          {1, 0.5F, 1},    {0.25F, 1, 4},
                          {3, 2, 4},          {0.3F, 0.3F, 0.2F}, {3, 3, 2},       {1, 1, 6},
                          {1, 0x1p-12F, 1},   {1, 0x1p-9F, 2},    {64, 0.5F, 1},   {1, 1, 512},
                          {1, 1, 2.0000002F}, {1, 1, 1.9999999F}, {0.5F, 0.37F, 1}};
  for (const auto& [a, b, out] : scales)
    for (int round = 0; round < 2; ++round) check_scales<T>(random, a, b, out);
}

TEST_CASE("an activation clamps a quantised sum to the stored values of its bounds") {
  const Quantization in{0.05F, 3};
  const Quantization out{0.08F, -20};
  const test::ReferenceSum<std::int8_t, Quantization> reference{in, in, out};
  CHECK(count_mismatches(
            QuantizedSum<std::int8_t>::make(in, in, out, Activation::Relu6, SumForm::Add),
            [&](std::int8_t a, std::int8_t b) {
              return std::clamp<std::int8_t>(reference(a, b), -20, -20 + 75);
            }) == 0);
}

TEST_CASE("with scales that are powers of two, int16 terms are only shifted") {
  for (const int shift : {0, 1, 5, 16, 17, 40}) {
    CAPTURE(shift);
    const Quantization coarse{1.0F / 32767, 0};  // Near enough, to TensorFlow Lite.
    const Quantization fine{std::ldexp(1.0F, -15 - shift), 0};
    CHECK(count_mismatches(QuantizedSum<std::int16_t>::make(coarse, fine, coarse, Activation::None,
                                                            SumForm::SubtractPowerOfTwo),
                           [&](std::int16_t a, std::int16_t b) {
                             const auto difference =
                                 a - test::ReferenceFactor::divide_by_power_of_two(b, shift);
                             return static_cast<std::int16_t>(
                                 std::clamp<std::int64_t>(difference, -32768, 32767));
                           }) == 0);
  }
}

TEST_CASE("one scale that is no power of two brings back the general rule") {
  const Quantization a{0.25F, 0};
  const Quantization b{0.1F, 0};
  CHECK(count_mismatches(
            QuantizedSum<std::int16_t>::make(a, b, a, Activation::None, SumForm::AddPowerOfTwo),
            test::ReferenceSum<std::int16_t, Quantization>{a, b, a}) == 0);
}

TEST_CASE("a quantised sum refuses scales and zero points that it cannot use") {
  const Quantization good{1, 0};
  const auto refusal = [&](Quantization b, Quantization out) {
    return QuantizedSum<std::int8_t>::make(good, b, out, Activation::None, SumForm::Add).status();
  };
  CHECK(refusal({0, 0}, good).error == Error::NotQuantized);
  CHECK(refusal({-1, 0}, good).slot == 1);
  CHECK(refusal({std::numeric_limits<float>::quiet_NaN(), 0}, good).error == Error::BadScale);
  CHECK(refusal(good, {1, 128}).subject == Subject::ZeroPoint);
  CHECK(refusal(good, {0x1p-127F, 0}).error == Error::BadScale);
  CHECK(refusal(good, {0x1p-126F, 0}).ok());
}

static_assert((*QuantizedSum<std::int8_t>::make({1, 0}, {1, 0}, {2, 0}, Activation::None,
                                                SumForm::Add))(-2, -1) == -2);

}  // namespace
