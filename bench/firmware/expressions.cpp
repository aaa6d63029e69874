/// \file
/// Counts the instructions of static expressions on a board, beside loops written by hand.
#include <algorithm>
#include <board.hpp>
#include <windrow/kernels/map.hpp>
#include <windrow/kernels/reductions.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace {

namespace wr = windrow;

constexpr int rows = 16, columns = 40, size = rows * columns;
wr::Tensor<float, rows, columns> a, b, out;
wr::Tensor<float, columns> window;
wr::Tensor<std::uint8_t, rows, columns> p, q, bytes;
float total;

/// Prints a row of a table, and says whether the two agree.
bool race(const char* name, board::Task expression, board::Task loop) {
  const std::uint32_t ours = board::count_instructions(expression);
  const auto floats = out;
  const auto integers = bytes;
  const float number = total;
  const std::uint32_t by_hand = board::count_instructions(loop);
  board::print("| ", name, " | ", ours, " | ", by_hand, " | ", (100 * ours + by_hand / 2) / by_hand,
               "% |");
  return wr::array_equal(floats, out) && wr::array_equal(integers, bytes) && number == total;
}

}  // namespace

int firmware_main() {
  float *const x = a.data(), *const y = b.data();
  for (int i = 0; i < size; ++i) {
    x[i] = static_cast<float>(p.data()[i] = static_cast<std::uint8_t>(i * 37 % 64));
    y[i] = window[i % columns] = q.data()[i] = static_cast<std::uint8_t>(i * 11 % 64);
  }
  bool agree = race(
      "Fused chain", [] { copy(max((a - b) * 1.5F + 0.5F, 0.0F), out); },
      [] {
        for (int i = 0; i < size; ++i)
          out.data()[i] = std::max((a.data()[i] - b.data()[i]) * 1.5F + 0.5F, 0.0F);
      });
  agree &= race(
      "Window on each row", [] { copy(a * window, out); },
      [] {
        for (int row = 0; row < rows; ++row)
          for (int i = 0; i < columns; ++i)
            out.data()[row * columns + i] = a.data()[row * columns + i] * window.data()[i];
      });
  agree &= race(
      "u8 difference",
      [] { map([](auto s, auto t) { return max(s, t) - min(s, t); }, p, q, bytes); },
      [] {
        for (int i = 0; i < size; ++i) {
          const std::uint8_t s = p.data()[i], t = q.data()[i];
          bytes.data()[i] = static_cast<std::uint8_t>(std::max(s, t) - std::min(s, t));
        }
      });
  agree &= race(
      "Sum of squares", [] { total = sum(a * a); },
      [] {
        float energy = 0;
        for (int i = 0; i < size; ++i) energy += a.data()[i] * a.data()[i];
        total = energy;
      });
  agree &= race(
      "Maximum", [] { total = max(a); },
      [] { total = *std::max_element(a.data(), a.data() + size); });
  return agree ? 0 : 1;
}
