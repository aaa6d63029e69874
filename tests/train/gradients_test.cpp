// Every gradient against finite differences, on random shapes.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <windrow/ops/all.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/training.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace windrow::test::training;

/// A network whose first layers give each element of an operand a parameter of its own.
struct Probe : Network {
  LayerId sample = input({DataType::Float32, {1, 1}});
  Loss loss = Loss::MeanSquaredError;
  Index classes = 0;  ///< In a row of the output. 0 to flatten it.
  float beta = 0;     ///< Of a last SOFTMAX.

  using Network::Network;

  std::int32_t between(Index low, Index high) {
    return static_cast<std::int32_t>(random.between(low, high));
  }

  Shape any_shape(Index least_rank = 1) {
    Shape shape;
    for (Index rank = between(least_rank, 4); shape.rank() < rank;) shape.push_back(between(1, 4));
    if (random.one_in(3)) shape[shape.rank() - 1] = between(5, 20);
    return shape;
  }

  Activation any_activation() { return static_cast<Activation>(between(0, 3)); }
  Size2d any_size(Index most) { return {between(1, most), between(1, most)}; }

  LayerId reshaped(LayerId x, const Shape& shape) {
    ReshapeDescriptor target;
    for (const Index extent : shape)
      target.target_shape.push_back(static_cast<std::int32_t>(extent));
    return reshape(x, target);
  }

  LayerId operand(const Shape& shape, float size = 1) {
    const Index count = shape.size();
    return reshaped(
        layer<ops::FullyConnected>({sample, weights({count, 1}, size), weights({count}, size)}),
        shape);
  }
};

/// Of a batch, in doubles and from the model's outputs alone.
double loss_of(const Probe& probe, const Reals& outputs, const Reals& expected) {
  double sum = 0;
  if (probe.loss == Loss::MeanSquaredError) {
    for (std::size_t i = 0; i < outputs.size(); ++i)
      sum += std::pow(double{outputs[i]} - expected[i], 2);
    return sum / static_cast<double>(outputs.size());
  }
  const auto length = static_cast<std::size_t>(probe.classes);
  for (std::size_t row = 0; row < outputs.size(); row += length) {
    const auto power = [&](std::size_t i) {
      return probe.beta != 0 ? double{outputs[row + i]} : std::exp(double{outputs[row + i]});
    };
    double total = 0;
    for (std::size_t i = 0; i < length; ++i) total += power(i);
    for (std::size_t i = 0; i < length; ++i) sum -= expected[row + i] * std::log(power(i) / total);
  }
  return sum * static_cast<double>(length) / static_cast<double>(outputs.size());
}

/// Gives whether any gradient was not 0.
bool check_network(Probe& probe) {
  Random& random = probe.random;
  const Index samples = random.between(1, 3);
  Learner learner{probe,
                  {.loss = probe.loss,
                   .learning_rate = 1,
                   .momentum = random.pick({0.0F, 0.5F}),
                   .batch_size = samples + random.between(0, 1)},
                  {.optimize = !random.one_in(4), .repack_weights = random.one_in(2)}};
  const Reals inputs = random_reals(random, samples);
  const Reals outputs = learner.predict(inputs);
  const Reals expected = random_reals(random, std::ssize(outputs));

  const Loaded plain{probe};
  const Reals inferred = values_in<float>(Running{plain}({blob_of(Reals{inputs[0]})})[0]);
  double distance = 0;
  for (std::size_t i = 0; i < inferred.size(); ++i)
    distance = std::max(distance, std::abs(double{outputs[i]} - inferred[i]));
  CHECK(distance < 1e-4);

  const double loss = loss_of(probe, outputs, expected);
  const Reals before = learner.parameters();
  const Result<float> reported = learner->step(inputs, expected);
  REQUIRE_OK(reported);
  CHECK(*reported == doctest::Approx(loss).epsilon(1e-4));
  Reals gradients = learner.parameters();
  std::ranges::transform(before, gradients, gradients.begin(), std::minus{});
  std::ranges::copy(before, learner->parameters().begin());

  const double largest =
      std::abs(std::ranges::max(gradients, {}, [](float g) { return std::abs(g); }));
  const auto stride = static_cast<std::size_t>(random.between(1, 2) + std::ssize(before) / 60);
  for (std::size_t i = random.bits() % stride; i < before.size(); i += stride) {
    const auto slope = [&](float step) {
      const double moved = learner->parameters()[i] = before[i] + step;
      const double change = loss_of(probe, learner.predict(inputs), expected) - loss;
      learner->parameters()[i] = before[i];
      return change / (moved - before[i]);
    };
    // Beside a kink the two sides differ, and the gradient lies between them. Kinks that cancel
    // each other take a smaller step.
    const auto fits = [&](float step) {
      const auto [low, high] = std::minmax({slope(-step), slope(step)});
      const double slack = 0.004 * largest + 1e-4;
      return gradients[i] > low - slack && gradients[i] < high + slack;
    };
    if (!fits(0x1p-9F) && !fits(0x1p-11F))
      FAIL("parameter ", i, " has the gradient ", gradients[i], ", and not ", slope(0x1p-9F));
  }
  return largest > 0.01;
}

void check_gradients(const std::function<LayerId(Probe&)>& build) {
  constexpr int trials = 24;
  int telling = 0;
  for (int trial = 0; trial < trials; ++trial) {
    CAPTURE(trial);
    Random random{static_cast<std::uint64_t>(trial)};
    Probe probe{random};
    const LayerId result = build(probe);
    probe.output(probe.classes == 0 ? probe.reshaped(result, {1, -1}) : result);
    telling += check_network(probe) ? 1 : 0;
  }
  CHECK(telling > trials / 2);
}

/// A window, and an image that it fits in.
std::pair<Conv2dDescriptor, Shape> any_window(Probe& p, Size2d taps, Index channels) {
  Conv2dDescriptor window{{}, p.any_size(3), p.any_size(2), p.any_activation()};
  if (p.random.one_in(2)) window.padding = Padding::same();
  if (p.random.one_in(4)) window.padding = {p.between(0, 2), p.between(0, 2), p.between(0, 1), 0};
  if (p.random.one_in(3)) window.stride = {};
  return {window,
          {p.between(1, 2), (taps.height - 1) * window.dilation.height + p.between(1, 4),
           (taps.width - 1) * window.dilation.width + p.random.pick({1, 2, 5, 13}), channels}};
}

LayerId any_bias(Probe& p, Index size) {
  return p.random.one_in(4) ? LayerId{} : p.weights({size});
}

TEST_CASE("the gradient of CONV_2D") {
  check_gradients([](Probe& p) {
    const Size2d taps = p.any_size(3);
    const Index groups = p.random.pick({1, 1, 1, 2});
    const Index channels = p.random.pick({1, 3, 6, 17}) / groups + groups - 1;
    const Index filters = groups * p.random.pick({1, 5, 13, 17});
    const auto [window, image] = any_window(p, taps, groups * channels);
    return p.layer<ops::Conv2d>(
        {p.operand(image), p.weights({filters, taps.height, taps.width, channels}, 0.4F),
         any_bias(p, filters)},
        window);
  });
}

TEST_CASE("the gradient of DEPTHWISE_CONV_2D") {
  check_gradients([](Probe& p) {
    const Size2d taps = p.any_size(3);
    const Index channels = p.random.pick({1, 3, 9});
    const Index filters = channels * p.between(1, 3);
    const auto [window, image] = any_window(p, taps, channels);
    return p.layer<ops::DepthwiseConv2d>(
        {p.operand(image), p.weights({1, taps.height, taps.width, filters}), any_bias(p, filters)},
        window);
  });
}

TEST_CASE("the gradient of FULLY_CONNECTED") {
  check_gradients([](Probe& p) {
    const Index depth = p.between(1, 85);
    const Index filters = p.between(1, 22);
    return p.layer<ops::FullyConnected>({p.operand({p.between(1, 2), p.between(1, 7), depth}),
                                         p.weights({filters, depth}, 0.4F), any_bias(p, filters)},
                                        {p.any_activation(), p.between(0, 1)});
  });
}

TEST_CASE("the gradients of a stack of layers, whose samples go through together") {
  check_gradients([](Probe& p) {
    const Index width = p.between(1, 40);
    p.classes = p.between(2, 20);
    const LayerId hidden = p.reshaped(p.dense(p.sample, 1, width, p.any_activation()), {-1, width});
    return p.dense(p.layer<ops::Tanh>({hidden}), width, p.classes);
  });
}

TEST_CASE("the gradients of a filter that two layers share add up") {
  check_gradients([](Probe& p) {
    const Index width = p.between(1, 12);
    p.classes = width;
    const LayerId filter = p.weights({width, width});
    const LayerId bias = p.weights({width});
    const LayerId first = p.layer<ops::FullyConnected>({p.dense(p.sample, 1, width), filter, bias});
    return p.layer<ops::FullyConnected>(
        {p.layer<ops::Tanh>({first}), filter, p.random.one_in(2) ? bias : any_bias(p, width)});
  });
}

TEST_CASE_TEMPLATE("the gradient of a pool", Op, ops::AveragePool2d, ops::MaxPool2d) {
  check_gradients([](Probe& p) {
    const Pool2dDescriptor pool{p.any_size(3),
                                p.random.one_in(2) ? Padding::same() : Padding::valid(),
                                p.any_size(3),
                                p.any_activation(),
                                static_cast<Pool2dDescriptor::Rounding>(p.between(0, 1)),
                                static_cast<Pool2dDescriptor::Border>(p.between(0, 1))};
    return p.layer<Op>(
        {p.operand({p.between(1, 2), p.between(3, 5), p.between(3, 5), p.random.pick({1, 3, 18})},
                   3)},
        pool);
  });
}

TEST_CASE_TEMPLATE("the gradient of arithmetic that broadcasts", Op, ops::Add, ops::Sub, ops::Mul) {
  check_gradients([](Probe& p) {
    const Shape shape = p.any_shape();
    const auto part = [&] {
      Shape some;
      for (Index axis = p.random.one_in(2) ? 0 : p.between(0, shape.rank()); axis < shape.rank();
           ++axis)
        some.push_back(p.random.one_in(3) ? 1 : shape[axis]);
      return some;
    };
    const LayerId a = p.operand(part());
    const LayerId b = p.random.one_in(6)   ? a
                      : p.random.one_in(5) ? p.weights(part())
                                           : p.operand(part());
    return p.random.one_in(2) ? p.layer<Op>({a, b}, {p.any_activation()}) : p.layer<Op>({b, a});
  });
}

TEST_CASE_TEMPLATE("the gradient of an activation", Op, ops::Relu, ops::Relu6, ops::ReluN1To1,
                   ops::Logistic) {
  check_gradients([](Probe& p) {
    return p.layer<Op>({p.operand(p.any_shape(), std::is_same_v<Op, ops::Relu6> ? 6 : 1.5F)});
  });
}

TEST_CASE("the gradient of TANH") {
  check_gradients([](Probe& p) {
    return p.layer<ops::Tanh>({p.operand(p.any_shape())},
                              {p.random.pick({1.0F, -2.0F}), p.random.pick({1.0F, 0.5F})});
  });
}

TEST_CASE("the gradient of SOFTMAX") {
  check_gradients([](Probe& p) {
    const Shape shape = p.any_shape();
    return p.layer<ops::Softmax>({p.operand(shape)},
                                 {p.random.pick({1.0F, 2.5F}), p.between(-1, shape.rank() - 1)});
  });
}

TEST_CASE("the gradient of MEAN") {
  check_gradients([](Probe& p) {
    const Shape shape = p.any_shape();
    MeanDescriptor mean{.averaged = static_cast<MeanDescriptor::Axes>(p.between(0, 1))};
    for (Index count = p.between(1, 2); count > 0; --count)
      mean.axes.push_back(p.between(-shape.rank(), shape.rank() - 1));
    return p.layer<ops::Mean>({p.operand(shape)}, mean);
  });
}

TEST_CASE("the gradient of CONCATENATION") {
  check_gradients([](Probe& p) {
    Shape shape = p.any_shape();
    const std::int32_t axis = p.between(0, shape.rank() - 1);
    const LayerId twice = p.operand(shape);
    shape[axis] = p.between(1, 3);
    return p.layer<ops::Concatenation>(
        {twice, p.weights(shape), p.operand(shape), twice},
        {p.random.one_in(2) ? axis : axis - static_cast<std::int32_t>(shape.rank())});
  });
}

TEST_CASE("the gradient of PAD") {
  check_gradients([](Probe& p) {
    const Shape shape = p.any_shape();
    PadDescriptor pad;
    for (Index side = 0; side < 2 * shape.rank(); ++side)
      pad.amounts.push_back(p.random.pick({0, 0, 1, 2}));
    return p.layer<ops::Pad>({p.operand(shape, 3)}, pad);
  });
}

TEST_CASE("the gradients of TRANSPOSE, EXPAND_DIMS and SQUEEZE") {
  check_gradients([](Probe& p) {
    const Shape shape = p.any_shape(2);
    TransposeDescriptor transpose;
    for (std::int32_t axis = 0; axis < shape.rank(); ++axis) {
      transpose.order.push_back(axis);
      std::swap(transpose.order[axis], transpose.order[p.between(0, axis)]);
    }
    const LayerId turned = p.layer<ops::Transpose>({p.operand(shape)}, transpose);
    const LayerId axis = p.constant(Tensor<std::int32_t, 1>{p.between(0, shape.rank())});
    const LayerId wider = p.layer<ops::ExpandDims>({turned, axis});
    return p.layer<ops::Squeeze>({wider});
  });
}

TEST_CASE("the gradient of STRIDED_SLICE, also of a sum") {
  check_gradients([](Probe& p) {
    const Shape shape = p.any_shape();
    StridedSliceDescriptor slice;
    for (const Index extent : shape) {
      slice.begin.push_back(p.between(0, extent - 1));
      slice.end.push_back(0);
      slice.stride.push_back(p.random.pick({1, 1, 2, -1, -2}));
    }
    slice.begin_mask = p.between(0, 15) & ~1;
    slice.end_mask = 15;
    if (slice.stride[0] == 1) slice.shrink_axis_mask = p.between(0, 1);
    const LayerId x = p.operand(shape);
    return p.strided_slice(p.random.one_in(2) ? x : p.add(x, x, {Activation::Relu}), slice);
  });
}

TEST_CASE("the gradient of cross-entropy, with and without a last SOFTMAX") {
  check_gradients([](Probe& p) {
    p.loss = Loss::CrossEntropy;
    p.classes = p.between(2, 35);
    p.beta = p.random.pick({0.0F, 1.0F, 1.5F});
    const LayerId logits = p.random.one_in(2) ? p.operand({1, p.between(1, 3), p.classes})
                                              : p.dense(p.sample, 1, p.classes);
    return p.beta == 0 ? logits : p.layer<ops::Softmax>({logits}, {p.beta});
  });
}

}  // namespace
