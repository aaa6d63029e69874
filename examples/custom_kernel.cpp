// A kernel of your own: a cross-fade that takes any strides, and can run part by part.
#include <iostream>
#include <windrow/host/print.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>
#include <windrow/tensor/window_loop.hpp>

namespace wr = windrow;

namespace {

// Fades from `a` at the left edge to `b` at the right, within `window`.
wr::Status cross_fade(const wr::Window& window, const auto& a, const auto& b, auto&& out) {
  const auto last = static_cast<float>(out.extent(wr::DimX) - 1);
  const auto blend = [last](const wr::Coordinates& point, float from, float to, float& mixed) {
    mixed = from + (to - from) * static_cast<float>(point.x()) / last;
  };
  return wr::execute_window_loop(window, blend, a, b, out);
}

}  // namespace

int main() {
  const wr::Tensor<float, 2, 1> levels{8, 16};
  const wr::Tensor<float, 2, 5> silence;
  wr::Tensor<float, 2, 5> out;

  const wr::Window whole = wr::Window::over(out);
  for (const wr::Index part : {0, 1})  // Each part could go to a thread of its own.
    if (!cross_fade(whole.split(part, 2), wr::broadcast<2, 5>(levels), silence, out)) return 1;

  std::cout << out << '\n';
  return out == wr::Tensor<float, 2, 5>{8, 6, 4, 2, 0, 16, 12, 8, 4, 0} ? 0 : 1;
}
