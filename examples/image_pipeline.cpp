// Finds what moved between two camera frames, and prepares that part for a network. There is no
// heap, and each line is one pass over its pixels.
#include <cstdio>
#include <windrow/kernels/assemble.hpp>
#include <windrow/kernels/map.hpp>
#include <windrow/kernels/reductions.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace wr = windrow;

namespace {

constexpr wr::Index height = 120, width = 160, side = 32;
using Frame = wr::Tensor<std::uint8_t, height, width, 3>;
using Plane = wr::Tensor<std::uint8_t, height, width>;

void to_grey(const Frame& frame, Plane& grey) {
  const auto channel = [&](auto which) {
    return wr::cast<float>(wr::slice(frame, wr::ellipsis, which));
  };
  const auto luma =
      0.299F * channel(wr::at<0>) + 0.587F * channel(wr::at<1>) + 0.114F * channel(wr::at<2>);
  wr::copy(wr::cast<std::uint8_t>(luma + 0.5F), grey);
}

// The start of `side` pixels around the middle of what `counts` saw, within `extent`.
template <wr::Index extent>
wr::Index start_around(const wr::Tensor<std::int32_t, extent>& counts) {
  const auto moved = counts > 0;
  const wr::Index middle = wr::argmax(moved) + wr::sum(moved) / 2;
  return middle < side / 2 ? 0 : middle > extent - side / 2 ? extent - side : middle - side / 2;
}

wr::Status crop_motion(const Frame& before, const Frame& after,
                       wr::Tensor<float, 3, side, side>& input) {
  static Plane old_grey, new_grey, change;
  to_grey(before, old_grey);
  to_grey(after, new_grey);
  wr::map([](auto x, auto y) { return wr::max(x, y) - wr::min(x, y); }, old_grey, new_grey, change);

  wr::Tensor<std::int32_t, height> in_row;
  wr::Tensor<std::int32_t, width> in_column;
  WINDROW_TRY(wr::sum(change > 20, in_row, 1));
  WINDROW_TRY(wr::sum(change > 20, in_column, 0));
  const wr::Index top = start_around(in_row);
  const wr::Index left = start_around(in_column);

  // Crops, normalises each channel, and turns interleaved pixels into planes.
  const auto crop = wr::slice(after, wr::range(top, top + side), wr::range(left, left + side));
  const wr::Tensor<float, 3> mean{120, 110, 100}, deviation{60, 55, 50};
  return wr::copy((wr::cast<float>(crop) - mean) / deviation, wr::transpose<1, 2, 0>(input));
}

}  // namespace

int main() {
  // A grey scene, in which an orange square appears.
  static Frame before, after;
  wr::fill(before, 100);
  after = before;
  wr::copy(wr::Tensor<std::uint8_t, 3>{240, 165, 0},
           wr::slice(after, wr::step<40, 56>, wr::step<90, 106>));

  wr::Tensor<float, 3, side, side> input;
  if (!crop_motion(before, after, input)) return 1;

  const auto red = input[0];
  std::printf("red: mean %.3f, greatest %g, first at %td\n", wr::mean(red), wr::max(red),
              wr::argmax(red));
  return wr::max(red) == 2 && wr::argmax(red) == 8 * side + 8 && wr::sum(red == 2) == 256 ? 0 : 1;
}
