/// \file
/// Expressions, `map` and reductions on a board, at every tail length, against plain loops.
#include <algorithm>
#include <cmath>
#include <windrow/kernels/map.hpp>
#include <windrow/kernels/reductions.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "harness.hpp"

namespace {

namespace wr = windrow;
using wr::Index;

constexpr Index longest = 37;

template <typename T>
using Row = wr::TensorAccessor<T, wr::Extents<wr::dynamic>>;

harness::Random numbers;
wr::Tensor<float, longest> a, b;
wr::Tensor<std::uint8_t, longest> p, q;

template <typename T>
void check_map(const char* name, Index length, const auto& kernel, const auto& is_right) {
  static harness::Guarded<T, longest> guarded;
  T* const out = guarded.reset(length, length % 4);
  EXPECT(kernel(Row<T>{out, length}).ok(), name);
  for (Index i = 0; i < length; ++i) EXPECT(is_right(i, out[i]), name, " at ", i, " of ", length);
  EXPECT(guarded.intact(), name);
}

void check_rows(Index length) {
  const Row<float> x{a.data(), length}, y{b.data(), length};
  const Row<std::uint8_t> u{p.data(), length}, v{q.data(), length};
  check_map<float>(
      "chain", length,
      [&](auto out) { return copy(select(x < y, (x - y) * 2 + 0.5F, abs(x)), out); },
      [](Index i, float got) {
        return got == (a[i] < b[i] ? (a[i] - b[i]) * 2 + 0.5F : std::abs(a[i]));
      });
  check_map<float>(
      "functions", length, [&](auto out) { return copy(log(exp(x) + 1) + tanh(y), out); },
      [](Index i, float got) {
        return std::abs(got - std::log(std::exp(a[i]) + 1) - std::tanh(b[i])) < 1e-6F;
      });
  check_map<std::uint8_t>(
      "bytes", length,
      [&](auto out) {
        return map([](auto s, auto t) { return max(s, t) - min(s, t); }, u, v, out);
      },
      [](Index i, int got) { return got == std::abs(p[i] - q[i]); });
  check_map<std::uint8_t>(
      "casts", length,
      [&](auto out) { return copy(wr::cast<std::uint8_t>(wr::cast<float>(u) * 2 * x), out); },
      [](Index i, int got) {
        return got == static_cast<int>(std::clamp(p[i] * 2 * a[i], 0.0F, 255.0F));
      });

  float energy = 0;
  std::int64_t product = 0;
  for (Index i = 0; i < length; ++i) {
    energy += a[i] * a[i];
    product += p[i] * q[i];
  }
  EXPECT(*sum(x * x) == energy, length);
  EXPECT(*dot(u, v) == product, length);
  EXPECT(*argmax(x) == std::max_element(x.begin(), x.end()) - x.begin(), length);
  EXPECT(*min(slice(u, wr::reversed)) == *std::min_element(u.begin(), u.end()), length);
}

void check_static_layouts() {
  const auto grid = wr::reshape<4, 9>(slice(a, wr::step<0, 36>));
  wr::Tensor<float, 4, 9> centred;
  wr::Tensor<float, 9> means;
  EXPECT(mean(grid, means, 0).ok());
  copy(grid - means, centred);
  EXPECT(sum(centred) == 0);
  EXPECT(centred.at(3, 8) == a[35] - (a[8] + a[17] + a[26] + a[35]) / 4);
}

}  // namespace

int firmware_main() {
  // Multiples of 1/128, so that sums and products are exact in any order.
  for (auto* floats : {&a, &b}) numbers.fill(floats->data(), longest);
  for (auto* bytes : {&p, &q}) numbers.fill(bytes->data(), longest);
  for (Index length = 1; length <= longest; ++length) check_rows(length);
  check_static_layouts();
  return harness::finish();
}
