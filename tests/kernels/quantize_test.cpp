/// \file
/// `quantize`, `requantize` and `dequantize`, at every tie and for every stored value.
#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <vector>
#include <windrow/kernels/dequantize.hpp>
#include <windrow/kernels/quantize.hpp>

#include "support/guarded_buffer.hpp"
#include "support/pointwise_oracles.hpp"

namespace {

using namespace windrow;
namespace oracle = test::pointwise;
using std::int16_t;
using std::int8_t;
using std::uint8_t;

/// Every value of `T`, and a few again so that the row is ragged.
template <typename T>
std::vector<T> every_value() {
  std::vector<T> values((1U << 8 * sizeof(T)) + 5);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(i);
  return values;
}

template <typename Out, typename In>
void check_each(const std::vector<In>& values, const auto& kernel, const auto& is_right) {
  const test::GuardedBuffer<In> in{values};
  const test::GuardedBuffer<Out> out{in.size()};
  REQUIRE(kernel(TensorAccessor<In>{in.data(), Shape{in.size()}},
                 TensorAccessor<Out>{out.data(), Shape{in.size()}})
              .ok());
  Index first_wrong = 0;
  while (first_wrong < in.size() && is_right(in[first_wrong], out[first_wrong])) ++first_wrong;
  CHECK(first_wrong == in.size());
}

TEST_CASE_TEMPLATE("quantize sends halves away from zero and saturates", T, int8_t, uint8_t,
                   int16_t) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  for (const Quantization q :
       {Quantization{1, 0}, Quantization{0.0317F, 100}, Quantization{1e-20F, 3}}) {
    std::vector<float> values{infinity, -infinity, std::nanf(""), 3e38F, -3e38F, -0.0F, 1e10F};
    for (int step = -33000; step <= 33000; step += std::abs(step) < 400 ? 1 : 37) {
      const float tie = (static_cast<float>(step) + 0.5F) * q.scale;
      values.insert(values.end(), {tie, std::nextafter(tie, 0.0F), std::nextafter(tie, 2 * tie)});
    }
    const auto is_right = [&](float x, T got) {
      return got ==
             oracle::stored<T>((std::isnan(x) ? 0 : oracle::steps(x / q.scale)) + q.zero_point);
    };
    const auto kernel = [&](auto... x) { return quantize(x..., q); };
    check_each<T>(values, kernel, is_right);
    values.resize(3);  // Shorter than any vector.
    check_each<T>(values, kernel, is_right);
  }
}

template <typename From, typename To>
void check_requantize() {
  for (const float scale : {0.02F, 0.04F, 0.0071F, 5.12F, 7.8e-5F, 1e-20F, 1e11F}) {
    CAPTURE(scale);
    const Quantization from{0.02F, 100};
    const Quantization to{scale, 7};
    check_each<To>(
        every_value<From>(), [&](auto... x) { return requantize(x..., from, to); },
        [&](From x, To got) {
          const double ratio = double{from.scale} / double{to.scale};
          return got ==
                 oracle::stored<To>(oracle::scale(x - from.zero_point, ratio) + to.zero_point);
        });
  }
}

TEST_CASE("requantize equals TensorFlow Lite's, however far apart the scales are") {
  check_requantize<int8_t, uint8_t>();
  check_requantize<uint8_t, int8_t>();
  check_requantize<int8_t, int16_t>();
  check_requantize<int16_t, int8_t>();
  check_requantize<int16_t, int16_t>();
}

TEST_CASE_TEMPLATE("dequantize gives the nearest float", T, int8_t, uint8_t, int16_t) {
  const Quantization q{0.0317F, 100};
  check_each<float>(
      every_value<T>(), [&](auto... x) { return dequantize(x..., q); },
      [&](T x, float got) {
        return got == static_cast<float>((x - q.zero_point) * double{q.scale});
      });
}

TEST_CASE("dequantize widens every half-precision number exactly") {
  check_each<float>(
      every_value<Float16>(), [](auto... x) { return dequantize(x...); },
      [](Float16 half, float got) {
        const int bits = static_cast<int>(half);
        const int exponent = bits >> 10 & 31;
        const int fraction = bits & 1023;
        if (std::signbit(got) != (bits >= 0x8000)) return false;
        if (exponent == 31) return fraction == 0 ? std::isinf(got) : std::isnan(got);
        return std::abs(double{got}) == (exponent == 0
                                             ? std::ldexp(fraction, -24)
                                             : std::ldexp(1024 + fraction, exponent - 25));
      });
}

TEST_CASE("conversions refuse a quantisation that the type cannot have") {
  float real = 0;
  uint8_t byte = 0;
  const TensorAccessor<float> x{&real, Shape{}};
  const TensorAccessor<uint8_t> q{&byte, Shape{}};
  CHECK(quantize(x, q, {1, -1}).subject == Subject::ZeroPoint);
  CHECK(quantize(x, q, {std::nanf(""), 0}).error == Error::BadScale);
  CHECK(dequantize(q, x).error == Error::NotQuantized);
}

}  // namespace
