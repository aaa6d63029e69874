/// \file
/// Every operator with weights in every kind, on random layers, against one list of products.
#include <doctest/doctest.h>

#include <functional>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/filter/all.hpp>

#include "support/layer_oracles.hpp"
#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using test::Random;
using test::naive::Axis;
using test::naive::Wide;
using Graph = GraphBuilder<8, 1 << 18>;

struct Kind {
  DataType data;
  DataType weights;
  DataType bias;
  bool weights_have_zero_point = false;
};

constexpr Kind kinds[]{{DataType::Float32, DataType::Float32, DataType::Float32},
                       {DataType::Float32, DataType::Int8, DataType::Float32},
                       {DataType::Float32, DataType::Int4, DataType::Float32},
                       {DataType::Int8, DataType::Int8, DataType::Int32},
                       {DataType::Int8, DataType::Int8, DataType::Int32, true},
                       {DataType::Int8, DataType::Int4, DataType::Int32},
                       {DataType::UInt8, DataType::UInt8, DataType::Int32, true},
                       {DataType::UInt8, DataType::Int8, DataType::Int32},
                       {DataType::Int16, DataType::Int8, DataType::Int64},
                       {DataType::Int16, DataType::Int8, DataType::Int32},
                       {DataType::Int16, DataType::Int4, DataType::Int64}};

struct Operands {
  LayerId input;
  LayerId weights;
  LayerId bias;
};

/// A layer as its definition has it. Indices are row-major.
struct Definition {
  Shape input;
  Shape weights;
  Shape output;
  std::int32_t filter_axis = 0;
  /// Calls `term(output, input, weight)` for each product.
  std::function<void(const std::function<void(Index, Index, Index)>&)> products;
  std::function<LayerId(Graph&, const Operands&, Activation, const LayerOptions&)> add;
  bool is_product = false;  ///< Then one scale of the weights is multiplied in float.
  bool has_bias = true;
  bool is_asymmetric = true;             ///< For dynamic range,
  bool asymmetric_by_channel = false;    ///< or only with a scale for each channel.
  std::function<Index(Index)> block_of;  ///< Of an input, if that is not its batch item.
};

Index draw_filters(Random& random) { return random.pick<Index>({1, 3, 8, 16, 21, 40, 64, 70}); }

Axis draw_axis(Random& random) {
  const auto between = [&](int low, int high) {
    return static_cast<int>(random.between(low, high));
  };
  if (random.one_in(3)) return {between(2, 9), 3, between(1, 2), 1, 1, 1};
  Axis axis{between(1, 8), between(1, 4), between(1, 2),
            between(1, 2), between(0, 2), between(0, 2)};
  axis.extent -= std::min(axis.travel(), 0);
  return axis;
}

Conv2dDescriptor descriptor_of(const Axis& y, const Axis& x, Activation activation) {
  return {{y.before, y.after, x.before, x.after},
          {y.stride, x.stride},
          {y.dilation, x.dilation},
          activation};
}

/// Calls `visit(position, pixel, tap)` for all of a batch.
void for_each_tap(Index batches, const Axis& y, const Axis& x, const auto& visit) {
  for (Index batch = 0, position = 0; batch < batches; ++batch)
    for (int row = 0; row < y.positions(); ++row)
      for (int column = 0; column < x.positions(); ++column, ++position)
        test::naive::for_each_tap(y, x, row, column, [&](int pixel, int tap) {
          visit(position, batch * y.extent * x.extent + pixel, tap);
        });
}

Definition draw_convolution(Random& random) {
  const bool pointwise = random.one_in(3);
  const Axis y = pointwise ? Axis{9} : draw_axis(random);
  const Axis x = pointwise ? Axis{6} : random.one_in(2) ? y : draw_axis(random);
  const Index batches = random.between(1, 2);
  const Index groups = random.pick<Index>({1, 1, 2, 3});
  const Index channels = random.pick<Index>({1, 2, 3, 5, pointwise ? 67 : 8});
  const Index filters = groups == 1 ? draw_filters(random) : random.between(1, 17);
  const auto products = [=](const auto& term) {
    for_each_tap(batches, y, x, [&](Index position, Index pixel, Index tap) {
      for (Index filter = 0; filter < groups * filters; ++filter)
        for (Index i = 0; i < channels; ++i)
          term(position * groups * filters + filter,
               (pixel * groups + filter / filters) * channels + i,
               (filter * y.taps * x.taps + tap) * channels + i);
    });
  };
  const auto add = [=](Graph& graph, const Operands& on, Activation activation,
                       const auto& result) {
    return graph.layer<ops::Conv2d>({on.input, on.weights, on.bias},
                                    descriptor_of(y, x, activation), result);
  };
  return {.input = {batches, y.extent, x.extent, groups * channels},
          .weights = {groups * filters, y.taps, x.taps, channels},
          .output = {batches, y.positions(), x.positions(), groups * filters},
          .products = products,
          .add = add,
          .is_asymmetric = groups > 1,
          .asymmetric_by_channel = true,
          .block_of = {}};
}

Definition draw_depthwise(Random& random) {
  const Axis y = draw_axis(random);
  const Axis x = random.one_in(2) ? y : draw_axis(random);
  const Index batches = random.between(1, 2);
  const Index multiplier = random.pick<Index>({1, 1, 1, 2, 9});
  const Index channels = multiplier == 1 ? draw_filters(random) : random.between(1, 4);
  const Index filters = channels * multiplier;
  const auto products = [=](const auto& term) {
    for_each_tap(batches, y, x, [&](Index position, Index pixel, Index tap) {
      for (Index i = 0; i < filters; ++i)
        term(position * filters + i, pixel * channels + i / multiplier, tap * filters + i);
    });
  };
  const auto add = [=](Graph& graph, const Operands& on, Activation activation,
                       const auto& result) {
    return graph.layer<ops::DepthwiseConv2d>({on.input, on.weights, on.bias},
                                             descriptor_of(y, x, activation), result);
  };
  return {.input = {batches, y.extent, x.extent, channels},
          .weights = {1, y.taps, x.taps, filters},
          .output = {batches, y.positions(), x.positions(), filters},
          .filter_axis = 3,
          .products = products,
          .add = add,
          .block_of = {}};
}

/// The convolution that it undoes, with its input and its result exchanged.
Definition draw_transposed(Random& random) {
  Axis y = draw_axis(random);
  Axis x = draw_axis(random);
  y.dilation = x.dilation = 1;
  if (random.one_in(4)) y.stride = 5;
  const Index batches = random.between(1, 2);
  const Index channels = random.between(1, 9);
  const Index filters = random.between(1, 9);
  const auto products = [=](const auto& term) {
    for_each_tap(batches, y, x, [&](Index position, Index pixel, Index tap) {
      for (Index filter = 0; filter < filters; ++filter)
        for (Index i = 0; i < channels; ++i)
          term(pixel * filters + filter, position * channels + i,
               (filter * y.taps * x.taps + tap) * channels + i);
    });
  };
  const auto add = [=](Graph& graph, const Operands& on, Activation activation,
                       const auto& result) {
    const std::int32_t shape[]{static_cast<std::int32_t>(batches), y.extent, x.extent,
                               static_cast<std::int32_t>(filters)};
    const Conv2dDescriptor window = descriptor_of(y, x, activation);
    return graph.layer<ops::TransposeConv>(
        {graph.constant(TensorAccessor{+shape, Shape{4}}), on.weights, on.input, on.bias},
        {window.padding, window.stride, activation}, result);
  };
  return {.input = {batches, y.positions(), x.positions(), channels},
          .weights = {filters, y.taps, x.taps, channels},
          .output = {batches, y.extent, x.extent, filters},
          .products = products,
          .add = add,
          .block_of = {}};
}

Definition draw_fully_connected(Random& random) {
  const Index rows = random.pick<Index>({1, 1, 2, 7, 50});
  const Index depth = random.pick<Index>({1, 7, 32, 45, rows < 50 ? 300 : 17});
  const Index filters = draw_filters(random);
  const bool asymmetric = random.one_in(2);
  const auto products = [=](const auto& term) {
    for (Index at = 0; at < rows * filters; ++at)
      for (Index k = 0; k < depth; ++k)
        term(at, at / filters * depth + k, at % filters * depth + k);
  };
  const auto add = [=](Graph& graph, const Operands& on, Activation activation,
                       const auto& result) {
    return graph.layer<ops::FullyConnected>(
        {on.input, on.weights, on.bias},
        {.activation = activation, .asymmetric_inputs = asymmetric}, result);
  };
  return {.input = {rows, depth},
          .weights = {filters, depth},
          .output = {rows, filters},
          .products = products,
          .add = add,
          .is_product = true,
          .is_asymmetric = asymmetric,
          .block_of = {}};
}

Definition draw_batch_matmul(Random& random) {
  const Index outer = random.between(1, 2);  // Only `a` has this axis.
  const Index of_a = random.pick<Index>({1, 3});
  const Index of_b = random.pick<Index>({1, 3});
  const Index inner = std::max(of_a, of_b);
  const Index rows = random.pick<Index>({1, 5, 17});
  const Index depth = random.pick<Index>({1, 6, 35});
  const Index filters = random.between(1, 19);
  const BatchMatmulDescriptor options{random.one_in(2), random.one_in(2), random.one_in(2)};
  const bool swap_a = options.transposes_a != 0;
  const bool swap_b = options.transposes_b != 0;
  const auto products = [=](const auto& term) {
    for (Index at = 0; at < outer * inner * rows * filters; ++at) {
      const Index matrix = at / filters / rows;
      const Index a = (matrix / inner * of_a + matrix % of_a) * rows * depth;
      const Index b = matrix % of_b * depth * filters;
      const Index row = at / filters % rows;
      for (Index k = 0; k < depth; ++k)
        term(at, a + (swap_a ? k * rows + row : row * depth + k),
             b + (swap_b ? at % filters * depth + k : k * filters + at % filters));
    }
  };
  const auto add = [=](Graph& graph, const Operands& on, Activation /*none*/, const auto& result) {
    return graph.layer<ops::BatchMatmul>({on.input, on.weights}, options, result);
  };
  return {
      .input = {outer, of_a, swap_a ? depth : rows, swap_a ? rows : depth},
      .weights = {of_b, swap_b ? filters : depth, swap_b ? depth : filters},
      .output = {outer, inner, rows, filters},
      .filter_axis = swap_b ? 1 : 2,
      .products = products,
      .add = add,
      .is_product = true,
      .has_bias = false,
      .is_asymmetric = options.asymmetric_inputs != 0,
      .block_of = [=](Index i) { return swap_a ? i / rows / depth * rows + i % rows : i / depth; }};
}

/// Stored values, which doubles hold exactly.
struct Numbers {
  TensorInfo info;
  std::vector<double> values;

  [[nodiscard]] double at(Index i) const { return values[static_cast<std::size_t>(i)]; }
  [[nodiscard]] double centred(Index i) const { return at(i) - info.quantization.zero_point; }

  /// Calls `use(std::vector<T>)`, where `T` is int8 for int4.
  auto typed(const auto& use) const {
    return visit_type(info.type == DataType::Int4 ? DataType::Int8 : info.type, [&]<typename T>(T) {
      using Own = std::conditional_t<std::is_signed_v<T> || std::is_same_v<T, Byte>, T, float>;
      return use(std::vector<Own>(values.begin(), values.end()));
    });
  }
};

std::pair<Index, Index> limits_of(DataType type) {
  switch (type) {
    case DataType::Int4: return {-8, 7};
    case DataType::UInt8: return {0, 255};
    case DataType::Int16: return {-32768, 32767};
    case DataType::Int32: return {-5000, 5000};
    case DataType::Int64: return {-(1 << 24), 1 << 24};
    default: return {-128, 127};
  }
}

std::int32_t draw_zero_point(Random& random, DataType type) {
  const auto [low, high] = limits_of(type);
  if (size_of(type) > 1) return 0;
  return static_cast<std::int32_t>(random.pick({low, high, low + 128, random.between(low, high)}));
}

Numbers draw_numbers(Random& random, const TensorInfo& info) {
  Numbers numbers{info, std::vector<double>(static_cast<std::size_t>(info.shape.size()))};
  const auto [low, high] = limits_of(info.type);
  for (double& value : numbers.values)
    value = info.type == DataType::Float32 ? double{random.value<float>() + 3}
                                           : static_cast<double>(random.between(low, high));
  return numbers;
}

/// Replaces floats by the numbers that they are quantised to.
void quantize_in_blocks(const Definition& layer, bool asymmetric, Numbers& input) {
  const Index size = input.info.shape.size();
  const auto block_of = [&](Index i) {
    return static_cast<std::size_t>(layer.block_of ? layer.block_of(i)
                                                   : i / (size / layer.input[0]));
  };
  std::vector<std::pair<double, double>> ranges(input.values.size());
  for (Index i = 0; i < size; ++i) {
    auto& [low, high] = ranges[block_of(i)];
    low = std::min(low, input.at(i)), high = std::max(high, input.at(i));
  }
  for (Index i = 0; i < size; ++i) {
    const auto [low, high] = ranges[block_of(i)];
    const auto reach = static_cast<float>(std::max(-low, high));
    const float scale = asymmetric ? static_cast<float>((high - low) / 255) : reach / 127;
    const double zero = asymmetric ? std::round(-128 - low / ((high - low) / 255)) : 0;
    const float steps = static_cast<float>(input.at(i)) * (asymmetric ? 1 / scale : 127 / reach);
    input.values[static_cast<std::size_t>(i)] =
        (std::clamp(zero + double{std::round(steps)}, -128.0, 127.0) - zero) * double{scale};
  }
}

/// 16x8's rescaling, which rounds once.
Wide times_short_ratio(Wide sum, const test::naive::Ratio& ratio) {
  const Wide mantissa = std::min<Wide>((ratio.mantissa + 32768) / 65536, 32767);
  return (sum * mantissa + (Wide{1} << (14 - ratio.exponent))) >> (15 - ratio.exponent);
}

/// One layer of one kind, with random operands.
class Trial {
 public:
  Trial(Definition layer, const Kind& kind, Random& random)
      : layer_{std::move(layer)},
        kind_{kind},
        is_real_{kind.data == DataType::Float32},
        activation_{layer_.has_bias && random.one_in(2) ? Activation::Relu : Activation::None},
        constant_weights_{kind.weights == DataType::Int4 || !random.one_in(4)},
        constant_bias_{!random.one_in(4)} {
    const Index filters = layer_.weights[layer_.filter_axis];
    const bool by_channel = constant_weights_ && !kind.weights_have_zero_point && random.one_in(2);
    const auto draw_scale = [&] { return static_cast<float>(random.between(100, 999)) * 1e-5F; };
    if (kind.weights != DataType::Float32)
      for (Index i = 0; i < (by_channel ? filters : 1); ++i) scales_.push_back(draw_scale());

    Quantization steps;
    if (scales_.size() == 1)
      steps = {scales_[0],
               kind.weights_have_zero_point ? draw_zero_point(random, kind.weights) : 0};
    weights_ = draw_numbers(random, {kind.weights, layer_.weights, steps});
    steps =
        is_real_ ? Quantization{} : Quantization{draw_scale(), draw_zero_point(random, kind.data)};
    input_ = draw_numbers(random, {kind.data, layer_.input, steps});
    bias_ = draw_numbers(random, {kind.bias, {filters}});
    const float gain =
        (kind.weights == DataType::Int4 ? 0.1F : 2) * random.pick({1e-3F, 1.0F, 1.0F, 9.0F});
    if (!is_real_) output_ = {steps.scale * gain, draw_zero_point(random, kind.data)};
  }

  void check(bool repack_weights, Index threads) const {
    const auto graph = std::make_unique<Graph>();
    std::vector<test::Blob> given;
    const auto add = [&](const Numbers& numbers, bool constant,
                         std::span<const float> scales = {}) {
      return numbers.typed([&]<typename T>(const std::vector<T>& values) {
        const TensorAccessor tensor{values.data(), numbers.info.shape};
        if (!constant) return given.push_back(test::blob_of(values)), graph->input(numbers.info);
        if constexpr (std::is_same_v<T, std::int8_t>)
          if (numbers.info.type == DataType::Int4)
            return graph->int4_constant(tensor, scales, layer_.filter_axis);
        return scales.size() > 1 ? graph->constant(tensor, scales, layer_.filter_axis)
                                 : graph->constant(tensor, numbers.info.quantization);
      });
    };
    const Operands operands{add(input_, false), add(weights_, constant_weights_, scales_),
                            add(bias_, constant_bias_)};
    graph->output(
        layer_.add(*graph, operands, activation_,
                   {.type = kind_.data, .quantization = output_, .shape = layer_.output}));
    const test::Loaded model{*graph, {.repack_weights = repack_weights}};
    test::Running running{model, threads};
    // Makes even these small steps worth sharing.
    for (detail::Step& step : model->internals().plan->steps) step.cost_per_unit = 1 << 24;
    const auto backwards = [](Index count, Task task) {
      while (count > 0) task(--count);
    };
    running->set_scheduler({backwards, threads});
    const test::Blob bytes = running(given).front();
    const std::vector<double> got = input_.typed([&]<typename T>(const std::vector<T>& /*type*/) {
      const std::vector<T> values = test::values_in<T>(bytes);
      return std::vector<double>(values.begin(), values.end());
    });
    const std::vector<double> wanted = results();
    REQUIRE(got.size() == wanted.size());
    std::size_t agreeing = 0;
    while (agreeing < got.size() &&
           std::abs(got[agreeing] - wanted[agreeing]) <= (scales_.empty() ? 0.02 : 0.001))
      ++agreeing;
    CHECK(agreeing == got.size());
  }

 private:
  [[nodiscard]] std::vector<double> results() const {
    Numbers input = input_;
    const bool scales_differ =
        std::ranges::count(scales_, scales_.empty() ? 0 : scales_[0]) < std::ssize(scales_);
    if (is_real_ && !scales_.empty())
      quantize_in_blocks(
          layer_, layer_.is_asymmetric || (layer_.asymmetric_by_channel && scales_differ), input);
    std::vector<double> sums(static_cast<std::size_t>(layer_.output.size()));
    layer_.products([&](Index at, Index x, Index w) {
      sums[static_cast<std::size_t>(at)] += input.centred(x) * weights_.centred(w);
    });
    for (std::size_t at = 0; at < sums.size(); ++at) {
      const std::size_t filter = at % bias_.values.size();
      sums[at] = finish(sums[at], layer_.has_bias ? bias_.values[filter] : 0,
                        scales_.empty() ? 1 : scales_[filter % scales_.size()]);
    }
    return sums;
  }

  [[nodiscard]] double finish(double sum, double bias, float scale) const {
    const bool rectifies = activation_ == Activation::Relu;
    if (is_real_) return std::max(sum * double{scale} + bias, rectifies ? 0 : -1e30);
    const float input_scale = input_.info.quantization.scale;
    const bool in_float =
        scales_.size() == 1 && (layer_.is_product || kind_.data == DataType::UInt8);
    const test::naive::Ratio ratio{
        (in_float ? double{input_scale * scale} : double{input_scale} * double{scale}) /
        double{output_.scale}};
    const auto whole = static_cast<Wide>(sum + bias);
    const bool rounds_once =
        kind_.data == DataType::Int16 && (kind_.bias == DataType::Int64 || !layer_.has_bias);
    const Wide steps = rounds_once ? times_short_ratio(whole, ratio) : times_wrapping(whole, ratio);
    const auto [low, high] = limits_of(kind_.data);
    return static_cast<double>(
        std::clamp<Wide>(steps + output_.zero_point, rectifies ? output_.zero_point : low, high));
  }

  static Wide times_wrapping(Wide sum, const test::naive::Ratio& ratio) {
    const int left = std::max(ratio.exponent, 0);
    return test::naive::down(
        test::naive::high(static_cast<std::int32_t>(sum << left), ratio.mantissa),
        left - ratio.exponent);
  }

  Definition layer_;
  Kind kind_;
  bool is_real_;
  Activation activation_;
  bool constant_weights_;
  bool constant_bias_;
  std::vector<float> scales_;
  Numbers input_;
  Numbers weights_;
  Numbers bias_;
  Quantization output_;
};

void check_all_kinds(Definition (*draw)(Random&)) {
  for (std::uint64_t seed = 0; seed < 20 * std::size(kinds); ++seed) {
    CAPTURE(seed);
    Random random{seed};
    const Trial trial{draw(random), kinds[seed % std::size(kinds)], random};
    trial.check(!random.one_in(3), 1 + static_cast<Index>(seed % 3));
  }
}

TEST_CASE("CONV_2D of every kind, in groups too") { check_all_kinds(draw_convolution); }
TEST_CASE("DEPTHWISE_CONV_2D of every kind") { check_all_kinds(draw_depthwise); }
TEST_CASE("TRANSPOSE_CONV of every kind") { check_all_kinds(draw_transposed); }
TEST_CASE("FULLY_CONNECTED of every kind") { check_all_kinds(draw_fully_connected); }
TEST_CASE("BATCH_MATMUL of every kind") { check_all_kinds(draw_batch_matmul); }

}  // namespace
