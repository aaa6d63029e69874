/// \file
/// Convolutions, pools and reductions as kernel objects, on views of any strides.
#include <doctest/doctest.h>

#include <thread>
#include <windrow/kernels/conv_2d.hpp>
#include <windrow/kernels/depthwise_conv_2d.hpp>
#include <windrow/kernels/fully_connected.hpp>
#include <windrow/kernels/pool_2d.hpp>
#include <windrow/kernels/reductions.hpp>

#include "support/convolution_oracle.hpp"
#include "support/random_operand.hpp"
#include "support/random_window.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;

constexpr int untouched = 77;

/// Small whole numbers, whose sums are exact in any order.
template <typename T>
struct Small : Operand<T> {
  Small(Random& random, const Shape& shape, bool dense = false) : Operand<T>{random, shape, dense} {
    for (T& element : this->memory) element = static_cast<T>(random.between(-3, 3));
  }
};

int upto(Random& random, int low, int high) { return static_cast<int>(random.between(low, high)); }

naive::Axis random_axis(Random& random, int longest) {
  naive::Axis axis{upto(random, 1, longest), upto(random, 1, 3), upto(random, 1, 2),
                   upto(random, 1, 2),       upto(random, 0, 3), upto(random, 0, 3)};
  if (random.one_in(4)) axis = {.extent = axis.extent};
  axis.extent -= std::min(axis.travel(), 0);
  return axis;
}

/// Runs a random window and then the rest. Each time, exactly the rows asked for must be written.
template <typename T>
void check_windows(Random& random, const auto& kernel, Operand<T>& output,
                   const std::vector<T>& wanted) {
  const Shape rows{kernel.window()[0].end, kernel.window()[1].end};
  const Window part = random_window(random, rows);
  const Index length = std::ssize(wanted) / rows.size();
  std::vector<T> expected(wanted.size(), untouched);
  for (const Coordinates& point : points_of(part)) {
    const Index first = (point[0] * rows[1] + point[1]) * length;
    std::copy_n(wanted.begin() + first, length, expected.begin() + first);
  }
  std::ranges::fill(output.memory, untouched);
  kernel.run(part);
  CHECK(values_of(output.tensor) == expected);

  std::thread other{[&] { kernel.run(kernel.window().split(1, 2)); }};
  kernel.run(kernel.window().split(0, 2));
  other.join();
  CHECK(values_of(output.tensor) == wanted);
  for (const Index offset : offsets_of(output.tensor.layout()))
    output.tensor.data()[offset] = untouched;
  CHECK(std::ranges::count(output.memory, untouched) == output.placed.span);
}

/// Scales of 1 leave the sums as they are, less the zero point's share.
template <typename Object, typename T>
void check_filter(Random& random, const auto& layer, const Shape& input_shape,
                  const Shape& weights_shape, const Shape& output_shape, const auto& descriptor,
                  const auto& function) {
  constexpr int zero_point = std::is_same_v<T, float> ? 0 : 2;
  const float scale[]{1};
  const FilterQuantization quantization{{1, zero_point}, scale, {1, 0}};
  const Small<T> input{random, input_shape}, weights{random, weights_shape, true};
  const Small<detail::SumLane<T>> bias{random, {output_shape[output_shape.rank() - 1]}, true};
  Operand<T> output{random, output_shape, false};

  const std::vector<T> dense = values_of(input.tensor);
  std::vector<T> wanted;
  for (int at = 0; at < layer.output_size(); ++at) {
    const double sum =
        layer.template sum<double>(dense.data(), zero_point, weights.tensor.data(), at) +
        bias.tensor.data()[at % bias.tensor.size()];
    wanted.push_back(static_cast<T>(zero_point == 0 ? sum : std::clamp(sum, -128.0, 127.0)));
  }

  const auto bytes = Object::template workspace_bytes<T>(input_shape, weights_shape, descriptor,
                                                         random.between(1, 2));
  REQUIRE(bytes.ok());
  GuardedBuffer<Byte> memory{static_cast<Index>(*bytes), Against::End};
  const std::span workspace{memory.data(), *bytes};
  REQUIRE(function(input.tensor, weights.tensor, bias.tensor, output.tensor, descriptor, workspace,
                   quantization)
              .ok());
  CHECK(values_of(output.tensor) == wanted);

  CHECK(Object::validate(input.tensor, weights.tensor, bias.tensor, output.tensor, descriptor,
                         workspace.first(1), quantization)
            .error == Error::TooSmall);
  Object kernel;
  REQUIRE(kernel
              .configure(input.tensor, weights.tensor, bias.tensor, output.tensor, descriptor,
                         workspace, quantization)
              .ok());
  check_windows(random, Object{std::move(kernel)}, output, wanted);
}

TEST_CASE_TEMPLATE("convolutions take any views, whole and by windows", T, float, std::int8_t) {
  Random random{12};
  for (int turn = 0; turn < 40; ++turn) {
    CAPTURE(turn);
    const naive::Axis y = random_axis(random, 20),
                      x = random_axis(random, random.one_in(2) ? 5 : 24);
    const int images = upto(random, 1, 2), channels = upto(random, 1, 5),
              filters = upto(random, 1, 9);
    const Shape input{images, y.extent, x.extent, channels};
    const Conv2dDescriptor descriptor{
        {y.before, y.after, x.before, x.after}, {y.stride, x.stride}, {y.dilation, x.dilation}};

    check_filter<Conv2dKernel, T>(random, naive::Convolution{images, y, x, channels, filters},
                                  input, {filters, y.taps, x.taps, channels},
                                  {images, y.positions(), x.positions(), filters}, descriptor,
                                  [](const auto&... all) { return conv_2d(all...); });
    const int wide = channels * (1 + turn % 2);
    check_filter<DepthwiseConv2dKernel, T>(
        random, naive::Depthwise{images, y, x, channels, wide / channels}, input,
        {1, y.taps, x.taps, wide}, {images, y.positions(), x.positions(), wide}, descriptor,
        [](const auto&... all) { return depthwise_conv_2d(all...); });
    const int rows = upto(random, 1, 150);
    check_filter<FullyConnectedKernel, T>(
        random, naive::Convolution{rows, {}, {}, channels, filters}, {rows, channels},
        {filters, channels}, {rows, filters}, Activation::None,
        [](const auto&... all) { return fully_connected(all...); });
  }
}

TEST_CASE("pools take views whose channels lie side by side") {
  Random random{13};
  for (int turn = 0; turn < 150; ++turn) {
    CAPTURE(turn);
    const naive::Axis y{upto(random, 3, 9), upto(random, 1, 3), upto(random, 1, 2)};
    const naive::Axis x{upto(random, 3, 6), 3, 1, 1, upto(random, 0, 2), upto(random, 0, 2)};
    const int channels = upto(random, 1, 20);
    const Small<float> input{random, {2, y.extent, x.extent, channels}};
    Operand<float> output{random, {2, y.positions(), x.positions(), channels}, false};
    const Pool2dDescriptor descriptor{{y.taps, x.taps}, {0, 0, x.before, x.after}, {y.stride, 1}};

    MaxPool2dKernel kernel;
    const Status status = kernel.configure(input.tensor, output.tensor, descriptor);
    if (channels > 1 && (input.tensor.stride(3) != 1 || output.tensor.stride(3) != 1)) {
      CHECK(status.error == Error::NotDense);
      CHECK(kernel.window().iterations() == 0);
      continue;
    }
    REQUIRE(status.ok());
    std::vector<float> wanted;
    for (const Coordinates& at : points_of(Window::over(output.tensor.shape()))) {
      float& peak = wanted.emplace_back(-9);
      naive::for_each_tap(
          y, x, static_cast<int>(at[1]), static_cast<int>(at[2]), [&](int pixel, int) {
            peak =
                std::max(peak, input.tensor.at(at[0], pixel / x.extent, pixel % x.extent, at[3]));
          });
    }
    check_windows(random, kernel, output, wanted);
  }
}

TEST_CASE("the windows of a reduction make up its results") {
  Random random{14};
  for (int turn = 0; turn < 40; ++turn) {
    CAPTURE(turn);
    const Shape shape{random.between(1, 9), random.between(1, 9), random.between(1, 40)};
    const Small<std::int16_t> input{random, shape};
    Operand<std::int32_t> sums{random, {shape[0], shape[2]}, false};
    SumKernel kernel;
    CHECK(SumKernel::validate(input.tensor, sums.tensor, {3}).error == Error::OutOfRange);
    REQUIRE(kernel.configure(input.tensor, sums.tensor, {1}).ok());
    for (const Index part : {2, 0, 1}) kernel.run(kernel.window().split(part, 3));

    std::vector<std::int32_t> wanted(static_cast<std::size_t>(sums.tensor.size()));
    for (const Coordinates& at : points_of(Window::over(shape)))
      wanted[static_cast<std::size_t>(at[0] * shape[2] + at[2])] +=
          input.tensor.at(at[0], at[1], at[2]);
    CHECK(values_of(sums.tensor) == wanted);
  }
}

}  // namespace
