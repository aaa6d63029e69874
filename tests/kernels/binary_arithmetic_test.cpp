/// \file
/// `subtract`, `multiply`, `divide`, `maximum` and `minimum`, each on a column against a row, which
/// for bytes is every pair of values.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>
#include <windrow/kernels/divide.hpp>
#include <windrow/kernels/extremes.hpp>
#include <windrow/kernels/multiply.hpp>
#include <windrow/kernels/subtract.hpp>

#include "support/guarded_buffer.hpp"
#include "support/pointwise_oracles.hpp"
#include "support/random.hpp"
#include "support/reference_sum.hpp"

namespace {

using namespace windrow;
namespace oracle = test::pointwise;
using std::int32_t;
using std::int8_t;

template <typename T>
void check_pairs(const auto& kernel, const auto& exact) {
  constexpr Index count = 256 + 3;
  test::Random random{1};
  const test::GuardedBuffer<T> values{count};
  const test::GuardedBuffer<T> out{count * count};
  for (Index i = 0; i < count; ++i)
    values[i] = sizeof(T) == 1 ? static_cast<T>(i) : random.value<T>();
  REQUIRE(kernel(TensorAccessor<T>{values.data(), Shape{count, 1}},
                 TensorAccessor<T>{values.data(), Shape{count}},
                 TensorAccessor<T>{out.data(), Shape{count, count}})
              .ok());
  Index wrong = 0;
  for (Index i = 0; i < count * count; ++i)
    wrong += out[i] == exact(values[i / count], values[i % count]) ? 0 : 1;
  CHECK(wrong == 0);
}

TEST_CASE("float arithmetic is IEEE's, then the fused activation") {
  check_pairs<float>([](auto... x) { return subtract(x...); },
                     [](float a, float b) { return a - b; });
  check_pairs<float>([](auto... x) { return multiply(x..., Activation::Relu6); },
                     [](float a, float b) { return std::clamp(a * b, 0.0F, 6.0F); });
  check_pairs<float>([](auto... x) { return divide(x...); },
                     [](float a, float b) { return a / b; });
  check_pairs<float>([](auto... x) { return divide(x..., Activation::ReluN1To1); },
                     [](float a, float b) { return std::clamp(a / b, -1.0F, 1.0F); });
}

TEST_CASE("int32 wraps") {
  check_pairs<int32_t>([](auto... x) { return subtract(x...); },
                       [](std::int64_t a, std::int64_t b) { return static_cast<int32_t>(a - b); });
  check_pairs<int32_t>(
      [](auto... x) { return multiply(x..., Activation::Relu); },
      [](std::int64_t a, std::int64_t b) { return std::max(static_cast<int32_t>(a * b), 0); });
}

TEST_CASE_TEMPLATE("maximum and minimum compare stored values", T, float, int8_t) {
  check_pairs<T>([](auto... x) { return maximum(x...); }, [](T a, T b) { return std::max(a, b); });
  check_pairs<T>([](auto... x) { return minimum(x...); }, [](T a, T b) { return std::min(a, b); });
}

TEST_CASE("maximum gives its second operand when either is NaN") {
  std::vector<float> nans(35, std::nanf(""));
  std::vector<float> ones(35, 1);
  std::vector<float> out(35);
  const auto view = [](std::vector<float>& values) { return TensorAccessor{values, Shape{35}}; };
  REQUIRE(maximum(view(nans), view(ones), view(out)).ok());
  CHECK(out == ones);
  REQUIRE(maximum(view(ones), view(nans), view(out)).ok());
  CHECK(std::ranges::all_of(out, [](float x) { return std::isnan(x); }));
}

TEST_CASE("quantised subtract equals TensorFlow Lite's") {
  const BinaryQuantization q{{0.031F, -7}, {0.054F, 40}, {0.07F, 12}};
  check_pairs<int8_t>([&](auto... x) { return subtract(x..., Activation::None, q); },
                      test::ReferenceSum<int8_t, Quantization>{q.a, q.b, q.out, -1});
}

TEST_CASE("quantised multiply equals TensorFlow Lite's, however far apart the scales are") {
  for (const float out_scale : {0.11F, 0.25F, 3e-4F, 1e-6F, 1e-20F, 1e9F}) {
    for (const Activation activation : {Activation::None, Activation::Relu}) {
      CAPTURE(out_scale);
      const BinaryQuantization q{{0.03125F, -128}, {0.054F, 90}, {out_scale, 12}};
      const auto exact = [&](int a, int b) {
        const oracle::Wide steps =
            oracle::scale(oracle::Wide{a - q.a.zero_point} * (b - q.b.zero_point),
                          q.a.scale * q.b.scale / out_scale);
        const bool is_cut = activation == Activation::Relu && steps < 0;
        return oracle::stored<int8_t>((is_cut ? 0 : steps) + q.out.zero_point);
      };
      check_pairs<int8_t>([&](auto... x) { return multiply(x..., activation, q); }, exact);
    }
  }
}

TEST_CASE("a refusal names the operand") {
  int8_t bytes[6]{};
  const TensorAccessor<int8_t> two{bytes, Shape{2}};
  const TensorAccessor<int8_t> three{bytes + 2, Shape{3}};
  const Status status = multiply(two, two, two, Activation::None, {{1, 0}, {}, {1, 0}});
  CHECK(status.error == Error::NotQuantized);
  CHECK(status.slot == 1);
  CHECK(maximum(two, three, three).error == Error::NotBroadcastable);
}

}  // namespace
