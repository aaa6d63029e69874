// Fused expressions, a SIMD kernel of your own, and reductions.
#include <iostream>
#include <vector>
#include <windrow/host/owned_tensor.hpp>
#include <windrow/host/print.hpp>
#include <windrow/kernels/matmul.hpp>
#include <windrow/kernels/row_loop.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace wr = windrow;

namespace {

// Fades from `a` at the left edge to `b` at the right, within `window`.
wr::Status cross_fade(const wr::Window& window, const auto& a, const auto& b, auto& out) {
  const auto last = static_cast<float>(out.extent(wr::DimX) - 1);
  const auto blend = [last]<typename Floats>(const wr::Coordinates& point, auto from, auto to,
                                             Floats& mixed) {
    mixed = from + (to - from) * (Floats::indices() + point.x()) / last;
  };
  return wr::execute_row_loop(window, blend, a, b, out);
}

}  // namespace

int main() {
  const float gain = 2;

  const auto a = wr::make_tensor<float>({{1, 2, 3}, {4, 5, 6}});
  const auto b = wr::slice(a, wr::all, wr::reversed);  // A view: a[:, ::-1]
  wr::Tensor<float, 2, 3> out;
  wr::copy(wr::max((a - b) * gain + 0.5F, 0.0F), out);  // One pass, and no temporary.
  wr::map([](auto x, auto y) { return wr::min(wr::abs(x - y), 1.0F); }, a, b, out);  // On vectors.
  float energy = wr::sum(a * a);

  std::vector<float> peaks(2);
  if (auto status = wr::max(a, peaks, wr::DimX); !status) return 1;  // One for each row.
  const wr::Result<float> lowest = wr::min(peaks);                   // A vector may be empty.

  auto product = wr::OwnedTensor<float>::create({2, 2});
  if (!product || !wr::matmul(a, wr::transpose(b), *product)) return 1;
  if (!cross_fade(wr::Window::over(out), a, b, out)) return 1;

  std::cout << *product << '\n' << out << '\n';
  return energy == 91 && *lowest == 3 && product->at(1, 1) == 73 && out.at(1, 2) == 4 ? 0 : 1;
}
