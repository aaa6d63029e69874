/// \file
/// The element-wise kernels that have code of their own on a board: table look-up, quantising and
/// products, at every short length and alignment.
#include <cmath>
#include <windrow/kernels/dequantize.hpp>
#include <windrow/kernels/extremes.hpp>
#include <windrow/kernels/hard_swish.hpp>
#include <windrow/kernels/multiply.hpp>
#include <windrow/kernels/quantize.hpp>
#include <windrow/kernels/tanh.hpp>

#include "../support/pointwise_oracles.hpp"
#include "harness.hpp"

namespace {

using namespace windrow;
namespace oracle = test::pointwise;
using std::int8_t;

constexpr Index longest = 37;
constexpr Quantization from{0.0625F, -5};
constexpr Quantization to{0.015625F, 20};

/// `kernel(a, b, out)` on random rows, against `is_right(a[i], b[i], out[i])`.
template <typename In, typename Out>
void check_rows(const char* name, const auto& kernel, const auto& is_right) {
  harness::Random random;
  harness::Guarded<Out, longest> guarded;
  In values[2 * longest + 4];
  for (Index length = 0; length <= longest; ++length) {
    random.fill(values, std::ssize(values));
    const TensorAccessor<In> a{values + length % 3, Shape{length}};
    const TensorAccessor<In> b{values + longest + 3, Shape{length}};
    const TensorAccessor<Out> out{guarded.reset(length, length % 5), Shape{length}};
    EXPECT(kernel(a, b, out).ok() && guarded.intact(), name, ", length ", length);
    for (Index i = 0; i < length; ++i)
      EXPECT(is_right(a.at(i), b.at(i), out.at(i)), name, ", element ", i, " of ", length);
  }
}

int8_t stored(oracle::Wide steps) { return oracle::stored<int8_t>(steps + to.zero_point); }

}  // namespace

int firmware_main() {
  check_rows<int8_t, int8_t>(
      "hard_swish", [](auto a, auto, auto out) { return hard_swish(a, out, from, to); },
      [](int8_t a, int8_t, int8_t got) {
        return got == stored(oracle::hard_swish(a - from.zero_point, from.scale, to.scale));
      });
  check_rows<int8_t, int8_t>(
      "multiply",
      [](auto... x) {
        return multiply(x..., Activation::None, {from, {0.003F, 0}, to});
      },
      [](int8_t a, int8_t b, int8_t got) {
        return got ==
               stored(oracle::scale((a - from.zero_point) * b, from.scale * 0.003F / to.scale));
      });
  check_rows<int8_t, int8_t>(
      "maximum", [](auto... x) { return maximum(x...); },
      [](int8_t a, int8_t b, int8_t got) { return got == (a < b ? b : a); });
  // Half of these inputs are ties.
  check_rows<float, int8_t>(
      "quantize", [](auto a, auto, auto out) { return quantize(a, out, to); },
      [](float a, float, int8_t got) { return got == stored(oracle::steps(a / to.scale)); });
  check_rows<int8_t, float>(
      "dequantize", [](auto a, auto, auto out) { return dequantize(a, out, from); },
      [](int8_t a, int8_t, float got) { return got == static_cast<float>(a + 5) / 16; });
  check_rows<float, float>(
      "tanh", [](auto a, auto, auto out) { return windrow::tanh(a, out); },
      [](float a, float, float got) {
        return std::abs(double{got} - std::tanh(double{a})) < 3e-7;
      });
  return harness::finish();
}
