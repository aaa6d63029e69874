/// \file
/// The results that `-Ofast` puts at risk: far tails, ties, quotients and the refusal of NaN. The
/// oracles work in double and compare bits, so that the same flags cannot blind them. These cases
/// also run on the host.
#include <bit>
#include <cmath>
#include <windrow/kernels/divide.hpp>
#include <windrow/kernels/leaky_relu.hpp>
#include <windrow/kernels/logistic.hpp>
#include <windrow/kernels/quantize.hpp>
#include <windrow/kernels/relu.hpp>
#include <windrow/kernels/softmax.hpp>
#include <windrow/kernels/sqrt.hpp>
#include <windrow/kernels/tanh.hpp>

#include "harness.hpp"

namespace {

using namespace windrow;

constexpr int count = 67;  // Whole blocks and a tail, on every back end.

constinit float reals[3][count];
constinit std::int8_t stored_bytes[count];
constexpr TensorAccessor<float> x{reals[0], Shape{count}};
constexpr TensorAccessor<float> y{reals[1], Shape{count}};
constexpr TensorAccessor<float> out{reals[2], Shape{count}};
constexpr TensorAccessor<std::int8_t> bytes{+stored_bytes, Shape{count}};

/// The compiler learns nothing about the result.
template <typename T>
T hidden(T value) {
  const volatile T stored = value;
  return stored;
}

std::int32_t bits(float value) { return hidden(std::bit_cast<std::int32_t>(value)); }

/// Within so many floats of `wanted`. NaN is far from everything, and the tiniest count as zero.
bool is_near(float got, double wanted, int floats) {
  if (std::abs(wanted) < 1e-37) return (bits(got) & 0x7FFFFFFF) <= bits(2e-37F);
  return std::abs(std::int64_t{bits(got)} - bits(static_cast<float>(wanted))) <= floats;
}

/// A quotient of floats that is rounded to a double first rounds to the same float.
float exact_quotient(float a, float b) {
  return hidden(static_cast<float>(hidden(hidden(double{a}) / hidden(double{b}))));
}

void curves_are_accurate_into_both_tails(float reach) {
  for (int i = 0; i < count; ++i) x.at(i) = static_cast<float>(2 * i - count) / count * reach;
  const auto held = [](int i) { return std::fmin(std::fmax(double{x.at(i)}, -200.0), 200.0); };
  EXPECT(windrow::tanh(x, out));
  for (int i = 0; i < count; ++i) EXPECT(is_near(out.at(i), std::tanh(held(i)), 8), "tanh ", i);
  EXPECT(logistic(x, out));
  for (int i = 0; i < count; ++i)
    EXPECT(is_near(out.at(i), 1 / (1 + std::exp(-held(i))), 5), "logistic ", i);
  EXPECT(relu(x, out));
  for (int i = 0; i < count; ++i) EXPECT(is_near(out.at(i), x.at(i) < 0 ? 0 : x.at(i), 0), i);
}

void softmax_takes_far_and_masked_values() {
  double total = 0;
  for (int i = 0; i < count; ++i) total += std::exp(-2.0 * i) * (i % 5 != 4);
  for (int i = 0; i < count; ++i) x.at(i) = i % 5 == 4 ? -3e38F : static_cast<float>(900 - 2 * i);
  EXPECT(softmax(x, out));
  for (int i = 0; i < count; ++i)
    EXPECT(is_near(out.at(i), std::exp(-2.0 * i) * (i % 5 != 4) / total, 8), "softmax ", i);
}

void quantize_keeps_ties(float scale) {
  for (int i = 0; i < count; ++i) x.at(i) = (static_cast<float>(3 * i - 100) + 0.5F) * scale;
  EXPECT(quantize(x, bytes, {scale, 0}));
  for (int i = 0; i < count; ++i)
    EXPECT(bytes.at(i) == std::lround(double{exact_quotient(x.at(i), scale)}), "quantize ", i);
}

void quotients_and_roots_are_correctly_rounded(harness::Random& random) {
  for (int i = 0; i < count; ++i) {
    x.at(i) = static_cast<float>(random.between(0, 99999));
    y.at(i) = static_cast<float>(random.between(1, 99999));
  }
  EXPECT(divide(x, y, out));
  for (int i = 0; i < count; ++i)
    EXPECT(bits(out.at(i)) == bits(exact_quotient(x.at(i), y.at(i))), "divide ", i);
  EXPECT(windrow::sqrt(x, out));
  for (int i = 0; i < count; ++i)
    EXPECT(is_near(out.at(i), hidden(std::sqrt(hidden(double{x.at(i)}))), 0), "sqrt ", i);
}

/// From tests/fixtures/curve_steps.txt: `edge` is the first float to give `result`.
void table_steps_at(const auto& curve, Quantization to, std::int32_t edge, int result) {
  for (const int before : {0, 1}) {
    bytes.at(0) = 1;
    EXPECT(curve(bytes, bytes, Quantization{std::bit_cast<float>(hidden(edge) - before), 0}, to));
    EXPECT(bytes.at(0) == result - before, "table ", result);
  }
}

void a_parameter_that_is_no_number_is_refused(std::uint32_t pattern) {
  const auto bad = std::bit_cast<float>(hidden(pattern));
  EXPECT(!quantize(x, bytes, {bad, 0}));
  EXPECT(!leaky_relu(x, out, bad));
  EXPECT(!softmax(x, out, {.beta = bad}));
  EXPECT(!bounded_relu(x, out, bad, 6));
}

}  // namespace

int firmware_main() {
  for (const float reach : {0.01F, 1.0F, 9.0F, 60.0F, 88.0F, 110.0F, 1e30F})
    curves_are_accurate_into_both_tails(reach);
  softmax_takes_far_and_masked_values();
  harness::Random random;
  for (int round = 0; round < 20; ++round) {
    quantize_keeps_ties(static_cast<float>(random.between(1, 9999)) / 8192);
    quantize_keeps_ties(static_cast<float>(random.between(1, 9999)) / 9973);
    quotients_and_roots_are_correctly_rounded(random);
  }
  const auto tanh_table = [](auto&&... all) { return windrow::tanh(all...); };
  const auto logistic_table = [](auto&&... all) { return logistic(all...); };
  table_steps_at(logistic_table, {0x1p-8F, -128}, 0x3C00000C, 1);
  table_steps_at(logistic_table, {0x1p-8F, -128}, 0x4004F19A, 100);
  table_steps_at(tanh_table, {0x1p-7F, 0}, 0x3D9847B0, 10);
  table_steps_at(tanh_table, {0x1p-7F, 0}, 0x3EDF210D, 53);
  table_steps_at(tanh_table, {0x1p-7F, 0}, 0x3F725A52, 95);
  table_steps_at(tanh_table, {0x1p-7F, 0}, 0x4013CF6F, 126);
  for (const std::uint32_t pattern : {0x7FC00000U, 0xFFC00000U, 0x7F800000U})
    a_parameter_that_is_no_number_is_refused(pattern);
  return harness::finish();
}
