// Softmax, the pools and the mean.
#include <doctest/doctest.h>

#include <limits>
#include <vector>
#include <windrow/kernels/mean.hpp>
#include <windrow/kernels/pool_2d.hpp>
#include <windrow/kernels/softmax.hpp>

#include "support/layer_oracles.hpp"
#include "support/random_tensor.hpp"

namespace {

using namespace windrow;
using test::Random;
using test::RandomTensor;
namespace naive = test::naive;
using naive::Wide;

int small(Random& random, int low, int high) { return static_cast<int>(random.between(low, high)); }

Shape reducible_shape(Random& random) {
  Shape shape;
  for (Index axis = random.between(1, 4); axis > 0; --axis) shape.push_back(random.between(1, 4));
  shape[random.between(0, shape.rank() - 1)] = random.between(1, 70);
  return shape;
}

bool is_near(double got, double wanted, double tolerance) {
  return std::abs(got - wanted) <= tolerance;
}

TEST_CASE("float softmax normalises exp(beta * x) along any axis, also in place") {
  Random random{1};
  for (int trial = 0; trial < 200; ++trial) {
    CAPTURE(trial);
    const Shape shape = reducible_shape(random);
    const int axis = small(random, 0, static_cast<int>(shape.rank()) - 1);
    const float beta = random.pick({0.0F, 0.3F, 1.0F, 20.0F});
    const float offset = random.pick({0.0F, 1e4F, -1e4F});
    const RandomTensor<float> input{shape, random};
    const RandomTensor<float> spare{shape, random};
    for (float& value : input.values) value += offset;
    const std::vector<float> x = input.values.to_vector();
    const auto& output = random.one_in(2) ? input : spare;
    REQUIRE(softmax(input.tensor, output.tensor, {beta, axis}).ok());

    const Index stride = input.tensor.stride(axis);
    Index wrong = 0;
    for (Index at = 0; at < shape.size(); ++at) {
      const float* own = x.data() + at;
      const float* row = own - at / stride % shape[axis] * stride;
      double total = 0;
      for (Index i = 0; i < shape[axis]; ++i)
        total += std::exp(beta * (double{row[i * stride]} - *own));
      wrong += !is_near(output.values[at], 1 / total, 2e-5 / total + 1e-37);
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("float softmax gives a masked value no share") {
  float x[] = {-std::numeric_limits<float>::infinity(), 3e38F, -3e38F, 3e38F};
  const TensorAccessor<float> row{x, BoundedLayout{Shape{4}}};
  REQUIRE(softmax(row, row).ok());
  CHECK(std::vector(x, x + 4) == std::vector{0.0F, 0.5F, 0.0F, 0.5F});
}

TEST_CASE("int8 softmax is bit-exact, for rows of any length and any scale") {
  Random random{2};
  for (int trial = 0; trial < 200; ++trial) {
    CAPTURE(trial);
    const Shape shape = trial < 8 ? Shape{Index{64} << trial} : reducible_shape(random);
    const int axis = small(random, 0, static_cast<int>(shape.rank()) - 1);
    const float beta = random.pick({0.0F, 0.7F, 1.0F, 1.0F});
    const float scale = std::exp2(random.value<float>() * (trial % 4 == 0 ? 3.0F : 0.5F) - 4);
    const RandomTensor<std::int8_t> input{shape, random};
    const RandomTensor<std::int8_t> spare{shape, random};

    std::vector<std::int8_t> expected(static_cast<std::size_t>(shape.size()));
    const Index stride = input.tensor.stride(axis);
    for (Index at = 0; at < shape.size(); ++at)
      if (at / stride % shape[axis] == 0)
        naive::softmax(&input.values[at], expected.data() + at, shape[axis], stride,
                       double{beta} * scale);
    const auto& output = random.one_in(2) ? input : spare;
    REQUIRE(softmax(input.tensor, output.tensor, {beta, axis}, {scale, 5}).ok());
    CHECK(output.values.to_vector() == expected);
  }
}

TEST_CASE("softmax refuses bad options and memory by name") {
  float values[12]{};
  const TensorAccessor<float> a{values, BoundedLayout{Shape{2, 3}}};
  const TensorAccessor<float> shifted{values + 1, BoundedLayout{Shape{2, 3}}};
  const TensorAccessor<float> turned{values + 6, BoundedLayout{Shape{3, 2}}};
  CHECK(softmax(a, a, {.axis = 2}).subject == Subject::Axis);
  CHECK(softmax(a, a, {.axis = -3}).subject == Subject::Axis);
  CHECK(softmax(a, a, {.beta = -1}).subject == Subject::Beta);
  CHECK(softmax(a, a, {.beta = std::nanf("")}).subject == Subject::Beta);
  CHECK(softmax(a, shifted).error == Error::Overlap);
  CHECK(softmax(a, turned).error == Error::ExtentMismatch);
  static_assert(
      detail::plan_softmax<std::int8_t>({4}, {}, {0.1F, 0}, {0.1F, -128}).status().error ==
      Error::QuantizationMismatch);
}

naive::Axis random_pool_axis(Random& random) {
  naive::Axis axis{.taps = small(random, 1, 4), .stride = small(random, 1, 3)};
  axis.before = small(random, 0, axis.taps - 1);
  axis.after = small(random, 0, axis.taps - 1);
  axis.extent = std::max(axis.taps - axis.before - axis.after, 1) + small(random, 0, 5);
  return axis;
}

int pool_positions(const naive::Axis& axis, bool ceiling) {
  const bool extra = ceiling && axis.travel() % axis.stride != 0 &&
                     axis.coordinate(axis.positions(), 0) < axis.extent;
  return axis.positions() + (extra ? 1 : 0);
}

TEST_CASE_TEMPLATE("the pools take each window's maximum and average", T, float, std::int8_t) {
  constexpr bool is_float = std::is_same_v<T, float>;
  Random random{3};
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const naive::Axis y = random_pool_axis(random);
    const naive::Axis x = random_pool_axis(random);
    const int channels = small(random, 1, random.pick({9, 70}));
    const bool ceiling = random.one_in(2);
    const bool counted = random.one_in(2);
    const bool clamped = random.one_in(3);
    const Quantization quantization{0.0625F, small(random, -128, 31)};
    const double zero = is_float ? 0 : quantization.zero_point;
    const Pool2dDescriptor descriptor{
        {y.taps, x.taps},
        {y.before, y.after, x.before, x.after},
        {y.stride, x.stride},
        clamped ? Activation::Relu6 : Activation::None,
        ceiling ? Pool2dDescriptor::Rounding::Ceiling : Pool2dDescriptor::Rounding::Floor,
        counted ? Pool2dDescriptor::Border::Counted : Pool2dDescriptor::Border::Skipped};
    const int height = pool_positions(y, ceiling);
    const int width = pool_positions(x, ceiling);
    const RandomTensor<T> input{{2, y.extent, x.extent, channels}, random};
    const RandomTensor<T> maxima{{2, height, width, channels}, random};
    const RandomTensor<T> averages{{2, height, width, channels}, random};
    REQUIRE(max_pool_2d(input.tensor, maxima.tensor, descriptor, quantization).ok());
    REQUIRE(average_pool_2d(input.tensor, averages.tensor, descriptor, quantization).ok());

    const auto activated = [&](double value) {
      return clamped ? std::clamp(value, zero, zero + (is_float ? 6 : 96)) : value;
    };
    const auto covered = [](const naive::Axis& axis, int position) {
      return std::min(axis.taps, axis.extent + axis.after - axis.coordinate(position, 0));
    };
    Index wrong = 0;
    for (int at = 0; at < maxima.values.size(); ++at) {
      const int column = at / channels % width;
      const int row = at / channels / width % height;
      const int image = at / channels / width / height * y.extent * x.extent;
      double peak = -1000;
      double sum = 0;
      int count = 0;
      naive::for_each_tap(y, x, row, column, [&](int pixel, int /*tap*/) {
        const double value = input.values[(image + pixel) * channels + at % channels];
        peak = std::max(peak, value), sum += value, ++count;
      });
      for (; counted && count < covered(y, row) * covered(x, column); ++count) sum += zero;
      wrong += maxima.values[at] != activated(peak);
      wrong += !is_near(averages.values[at],
                        activated(is_float ? sum / count : std::round(sum / count)), 1e-5);
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("the pools and softmax give the same bits on any number of threads") {
  Random random{5};
  Index parts = 0;
  auto backwards = [&](Index count, Task task) {
    parts += count;
    while (count-- > 0) task(count);
  };
  const Shape shape{2, 41, 40, 19};
  const Pool2dDescriptor pool{{3, 3}, Padding::same()};
  const RandomTensor<float> input{shape, random};
  const auto results = [&](const Scheduler& scheduler) {
    const RandomTensor<float> pooled{shape, random};
    const RandomTensor<float> shares{shape, random};
    REQUIRE(average_pool_2d(input.tensor, pooled.tensor, pool, {}, scheduler).ok());
    REQUIRE(softmax(pooled.tensor, shares.tensor, {.axis = 2}, {}, scheduler).ok());
    return shares.values.to_vector();
  };
  CHECK(results({backwards, 3}) == results({}));
  CHECK(parts == 6);
}

TEST_CASE("an int8 average rounds halves away from zero, up to the largest window") {
  Index wrong = 0;
  for (const Wide count : {1, 2, 3, 6, 125, 4096, 65537, 5'000'002, (1 << 23) - 1, 1 << 23})
    for (Wide halves = -256; halves <= 254; ++halves)
      for (const Wide sum : {halves * count / 2 - 1, halves * count / 2, halves * count / 2 + 1}) {
        const auto sums = detail::splat(static_cast<std::int32_t>(sum));
        wrong += detail::max_of_lanes(detail::average_of(sums, static_cast<Index>(count))) !=
                 naive::divide_to_nearest(sum, count);
      }
  CHECK(wrong == 0);
}

TEST_CASE("a pool refuses windows that miss the image, and sums that might overflow") {
  const auto refusal = [](const Pool2dDescriptor& descriptor) {
    return Status{detail::plan_pool<std::int8_t>({1, 4, 4, 1}, descriptor, {}).status()};
  };
  CHECK(refusal({.size = {2, 2}}).ok());
  CHECK(refusal({.size = {2, 2}, .padding = {.top = 2}}).subject == Subject::Padding);
  CHECK(refusal({.size = {2, 2}, .padding = {.right = 3}}).subject == Subject::Padding);
  CHECK(refusal({.size = {4000, 4000}, .padding = Padding::same()}).subject == Subject::Filter);
  CHECK(refusal({.size = {5, 1}}).subject == Subject::Filter);
  CHECK(refusal({.stride = {0, 1}}).subject == Subject::Stride);
  CHECK(refusal({.activation = Activation::Relu}).error == Error::NotQuantized);
}

TEST_CASE_TEMPLATE("mean averages any axes of any view, however the work is cut", T, float,
                   std::int8_t) {
  Random random{4};
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    const Shape shape = reducible_shape(random);
    const int rank = static_cast<int>(shape.rank());
    const RandomTensor<T> input{shape, random};
    TensorAccessor<T> view = input.tensor;
    if (const Index axis = random.between(0, rank - 1); random.one_in(3)) {  // Reversed.
      BoundedLayout layout = view.layout();
      layout.set_stride(axis, -view.stride(axis));
      view = {view.data() + (shape[axis] - 1) * view.stride(axis), layout};
    }
    MeanDescriptor descriptor{.averaged = MeanDescriptor::Axes::Kept};
    Shape kept = shape;
    for (int i = small(random, 0, 3); i > 0; --i) {
      const int axis = small(random, -rank, rank - 1);
      descriptor.axes.push_back(axis);
      kept[(axis + rank) % rank] = 1;
    }
    const Quantization from{0.1F, small(random, -128, 127)};
    const Quantization to{random.pick({0.1F, 0.013F, 0.37F, 1e9F}), small(random, -128, 127)};
    const RandomTensor<T> output{kept, random};
    const RandomTensor<T> pieces{kept, random};
    REQUIRE(mean(view, output.tensor, descriptor, from, to).ok());

    std::vector<double> sums(static_cast<std::size_t>(kept.size()));
    for (Index at = 0; at < shape.size(); ++at) {
      Index source = 0;
      Index target = 0;
      for (Index axis = rank, rest = at; axis-- > 0; rest /= shape[axis]) {
        source += rest % shape[axis] * view.stride(axis);
        target += rest % shape[axis] % kept[axis] * output.tensor.stride(axis);
      }
      sums[static_cast<std::size_t>(target)] += view.data()[source];
    }
    const Wide count = shape.size() / kept.size();
    naive::Ratio ratio{double{from.scale} / to.scale};
    const int shift = std::min(std::ilogb(static_cast<double>(count)), 31 + ratio.exponent);
    ratio.mantissa = (ratio.mantissa << shift) / count;
    ratio.exponent -= shift;
    Index wrong = 0;
    for (const T* got = output.values.data(); const double sum : sums) {
      const Wide steps = ratio.times(static_cast<Wide>(sum) - count * from.zero_point);
      wrong += std::is_same_v<T, float>
                   ? !is_near(*got, sum / static_cast<double>(count), 1e-5)
                   : *got != static_cast<T>(std::clamp<Wide>(steps + to.zero_point, -128, 127));
      ++got;
    }
    CHECK(wrong == 0);

    const auto plan =
        *detail::plan_mean<T>(*detail::reduce_axes(view.layout(), descriptor), from, to);
    const Index cut = random.between(0, kept.size());
    detail::run_mean(plan, view.data(), pieces.values.data(), {cut, kept.size()});
    detail::run_mean(plan, view.data(), pieces.values.data(), {0, cut});
    CHECK(pieces.values.to_vector() == output.values.to_vector());
  }
}

TEST_CASE("mean drops the axes that it averages, and refuses what has no mean") {
  float x[] = {1, 2, 3, 5, 6, 7};
  float y[2]{};
  const TensorAccessor<float> input{x, BoundedLayout{Shape{2, 3}}};
  const TensorAccessor<float> output{y, BoundedLayout{Shape{2}}};
  REQUIRE(mean(input, output, {{1}}).ok());
  CHECK(std::vector(y, y + 2) == std::vector{2.0F, 6.0F});
  CHECK(mean(input, output, {{2}}).subject == Subject::Axis);
  CHECK(mean(input, output, {{0}}).error == Error::ExtentMismatch);
  CHECK(mean(output, output, {}).error == Error::Overlap);
  CHECK(mean(TensorAccessor<float>{x, BoundedLayout{Shape{2, 0}}}, output, {{1}}).error ==
        Error::Zero);
}

}  // namespace
