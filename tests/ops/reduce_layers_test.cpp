// The layers that work along axes, against plain loops; and what a compiler makes of them and of
// the element-wise ones.
#include <cmath>
#include <numeric>
#include <windrow/exec/static_model.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/one_layer.hpp"
#include "support/pointwise_oracles.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
namespace oracle = windrow::test::pointwise;
using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint8_t;

/// A random tensor of rank 3, read through a transposition, and its terms for some of its axes.
template <typename T>
struct Trial {
  static constexpr Quantization input{sizeof(T) < 4 ? 0.25F : 0, sizeof(T) == 1 ? 100 : 0};

  Shape stored;
  IndexList order;
  IndexList axes;
  std::vector<T> values;
  std::vector<std::vector<T>> terms;  ///< For each result.

  Trial(Random& random, bool one_axis) {
    for (int axis = 0; axis < 3; ++axis)
      stored.push_back(random.pick<Index>({1, 2, 3, 5, axis == 2 ? 131 : 18}));
    order = random.pick<IndexList>({{0, 1, 2}, {0, 1, 2}, {2, 0, 1}, {1, 0, 2}});
    const Index listed = one_axis ? 1 << random.between(0, 2) : random.between(1, 7);
    for (int axis = 0; axis < 3; ++axis)
      if ((listed >> axis & 1) != 0) axes.push_back(random.one_in(2) ? axis : axis - 3);
    values = random_values<T>(random, stored.size());
    for (T& value : values)
      if (random.one_in(4)) value = values[0];  // Ties.

    for (Index position = 0; position < stored.size(); ++position) {
      Index at[3]{};
      Index result = 0;
      for (Index axis = 2, rest = position, step = 1; axis >= 0; --axis) {
        const Index extent = stored[order[axis]];
        at[order[axis]] = rest % extent;
        if ((listed >> axis & 1) == 0) result += rest % extent * std::exchange(step, step * extent);
        rest /= extent;
      }
      terms.resize(std::max(terms.size(), static_cast<std::size_t>(result + 1)));
      terms[static_cast<std::size_t>(result)].push_back(
          values[static_cast<std::size_t>((at[0] * stored[1] + at[1]) * stored[2] + at[2])]);
    }
  }

  template <typename Op, typename Out = T>
  [[nodiscard]] std::vector<Out> run(const typename Op::Descriptor& descriptor,
                                     const LayerOptions& result = {},
                                     DataType type = data_type_of<T>) const {
    SmallBuilder graph;
    const LayerId x = graph.input({type, stored, type == DataType::Bool ? Quantization{} : input});
    graph.output(graph.layer<Op>({graph.layer<ops::Transpose>({x}, {order})}, descriptor, result));
    return values_in<Out>(run_graph(graph, {values})[0]);
  }

  template <typename Out = T>
  [[nodiscard]] std::vector<Out> each(const auto& reduce) const {
    std::vector<Out> results;
    for (const std::vector<T>& some : terms) results.push_back(static_cast<Out>(reduce(some)));
    return results;
  }
};

TEST_CASE_TEMPLATE("extremes and their places are found along any axes of a view", T, float, int8_t,
                   uint8_t, int16_t, int32_t, int64_t) {
  Random random{1};
  for (int turn = 0; turn < 30; ++turn) {
    CAPTURE(turn);
    const Trial<T> any{random, false};
    CHECK(any.template run<ops::ReduceMax>({any.axes}) ==
          any.each([](const auto& x) { return *std::max_element(x.begin(), x.end()); }));
    CHECK(any.template run<ops::ReduceMin>({any.axes}) ==
          any.each([](const auto& x) { return *std::min_element(x.begin(), x.end()); }));
    const Trial<T> one{random, true};
    CHECK(one.template run<ops::ArgMax, int32_t>({one.axes[0]}, {.type = DataType::Int32}) ==
          one.template each<int32_t>(
              [](const auto& x) { return std::max_element(x.begin(), x.end()) - x.begin(); }));
    CHECK(one.template run<ops::ArgMin, int64_t>({one.axes[0]}, {.type = DataType::Int64}) ==
          one.template each<int64_t>(
              [](const auto& x) { return std::min_element(x.begin(), x.end()) - x.begin(); }));
  }
}

TEST_CASE_TEMPLATE("quantised sums follow their formula, and means are within a step", T, int8_t,
                   uint8_t, int16_t) {
  Random random{2};
  for (int turn = 0; turn < 30; ++turn) {
    CAPTURE(turn);
    const Trial<T> trial{random, false};
    const auto count = static_cast<double>(trial.terms[0].size());
    const auto steps = [&](const auto& x) {
      return std::accumulate(x.begin(), x.end(),
                             -std::ssize(x) * oracle::Wide{trial.input.zero_point});
    };
    const Quantization wide{static_cast<float>(0.3 * count), 7};
    CHECK(trial.template run<ops::ReduceSum>({trial.axes}, {.quantization = wide}) ==
          trial.each([&](const auto& x) {
            return oracle::stored<T>(oracle::scale(steps(x), 0.25 / wide.scale) + 7);
          }));
    const std::vector<T> means =
        trial.template run<ops::Mean>({trial.axes}, {.quantization = {{0.5F, 110}}});
    for (std::size_t i = 0; i < means.size(); ++i)
      REQUIRE(std::abs(means[i] -
                       oracle::stored<T>(
                           oracle::steps(static_cast<double>(steps(trial.terms[i])) / count / 2) +
                           110)) <= 1);
  }
}

TEST_CASE_TEMPLATE("sums and products of plain numbers are exact where they can be", T, float,
                   int32_t, int64_t) {
  using Total = std::conditional_t<std::is_floating_point_v<T>, double, std::uint64_t>;
  Random random{3};
  for (int turn = 0; turn < 30; ++turn) {
    CAPTURE(turn);
    Trial<T> trial{random, false};
    if constexpr (std::is_floating_point_v<T>) {
      const auto sign = [](float& x) { x = x < 0 ? -1 : 1; };
      std::for_each(trial.values.begin(), trial.values.end(), sign);
      for (auto& some : trial.terms) std::for_each(some.begin(), some.end(), sign);
    }
    const auto folded = [&](Total first, auto combine) {
      return trial.each([&](const auto& x) {
        return std::accumulate(x.begin(), x.end(), first,
                               [&](Total a, T b) { return combine(a, static_cast<Total>(b)); });
      });
    };
    CHECK(trial.template run<ops::ReduceSum>({trial.axes}) == folded(0, std::plus{}));
    CHECK(trial.template run<ops::ReduceProd>({trial.axes}) == folded(1, std::multiplies{}));
  }
}

TEST_CASE("any and all take any byte but 0 for true, and have an answer for no terms") {
  const Filled flags =
      Filled{Blob{0, 0, 0, 0, 128, 0, 2, 255, 1}, {}, Shape{3, 3}}.as(DataType::Bool);
  const Filled none = Filled{Blob{}, {}, Shape{2, 0}}.as(DataType::Bool);
  const ReduceDescriptor rows{{1}};
  CHECK(run_layer<ops::ReduceAny, Byte>({flags}, {}, rows) == Blob{0, 1, 1});
  CHECK(run_layer<ops::ReduceAll, Byte>({flags}, {}, rows) == Blob{0, 0, 1});
  CHECK(run_layer<ops::ReduceAny, Byte>({none}, {}, rows) == Blob{0, 0});
  CHECK(run_layer<ops::ReduceAll, Byte>({none}, {}, rows) == Blob{1, 1});
}

TEST_CASE_TEMPLATE("the top k are those of a stable sort", T, float, int8_t, uint8_t, int32_t) {
  Random random{4};
  for (const int k : {0, 1, 2, 17, 99, 100}) {
    auto x = random_values<T>(random, 200);
    for (T& value : x)
      if (random.one_in(3)) value = static_cast<T>(random.pick({0.0, -0.0}));
    SmallBuilder graph;
    const LayerId input = graph.input({data_type_of<T>, {2, 100}});
    graph.output(graph.layer<ops::TopkV2>({input, graph.constant(Tensor<int32_t>{k})}));
    graph.output(graph.next_result({.type = DataType::Int32}));
    std::vector<T> values;
    std::vector<int32_t> indices;
    for (const T* row : {x.data(), x.data() + 100}) {
      std::vector<int32_t> order(100);
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return row[a] > row[b]; });
      for (auto at = order.begin(); at != order.begin() + k; ++at)
        values.push_back(row[*at]), indices.push_back(*at);
    }
    CHECK(run_graph(graph, {x}) == std::vector{blob_of(values), blob_of(indices)});
  }
}

TEST_CASE("running sums may leave out their own value, and run backwards") {
  const std::vector<Filled> inputs{{std::vector{1, 10, 2, 20, 4, INT32_MAX}, {}, Shape{3, 2}},
                                   std::vector{-2}};
  const auto sums = [&](CumsumDescriptor descriptor) {
    return run_layer<ops::Cumsum, int32_t>(inputs, {}, descriptor);
  };
  CHECK(sums({}) == std::vector{1, 10, 3, 30, 7, INT32_MIN + 29});
  CHECK(sums({.exclusive = true}) == std::vector{0, 0, 1, 10, 3, 30});
  CHECK(sums({.exclusive = true, .reverse = true}) ==
        std::vector{6, INT32_MIN + 19, 4, INT32_MAX, 0, 0});
  // Far more than 32 bits can hold, once the sum has its 19 fraction bits.
  const std::vector<int8_t> many(100, 127);
  CHECK(run_layer<ops::Cumsum, int8_t>({{many, {1, -73}}, std::vector{0}},
                                       {.quantization = {{200, 0}}})
            .back() == 100);
}

/// Normalises along axis 0 of `[length, 3]`. `exact(x, i)` is result `i` of real values.
template <typename Op, typename T, typename Out = T>
void check_normalised(const typename Op::Descriptor& descriptor, Quantization out, double slack,
                      double (*exact)(const std::vector<double>&, std::size_t)) {
  const Quantization in{sizeof(T) == 4   ? 0
                        : sizeof(T) == 2 ? 1e-4F
                                         : 0.03F,
                        sizeof(T) == 1 ? 20 : 0};
  Random random{5};
  for (const Index length : {1, 7, 40, 300}) {
    const auto x = random_values<T>(random, 3 * length);
    const auto y = run_layer<Op, Out>({{x, in, Shape{length, 3}}},
                                      {.type = data_type_of<Out>, .quantization = out}, descriptor);
    std::vector<double> row;
    for (std::size_t i = 1; i < x.size(); i += 3)
      row.push_back(sizeof(T) == 4 ? x[i] : (static_cast<double>(x[i]) - in.zero_point) * in.scale);
    for (std::size_t i = 0; i < row.size(); ++i) {
      double wanted = exact(row, i);
      if constexpr (sizeof(T) < 4)
        wanted = oracle::stored<Out>(oracle::steps(wanted / out.scale) + out.zero_point);
      REQUIRE_MESSAGE(std::abs(y[3 * i + 1] - wanted) <= slack, Op::signature.name, " of ", length);
    }
  }
}

double share(const std::vector<double>& x, std::size_t i) {
  return 1 / std::accumulate(x.begin(), x.end(), 0.0, [&](double sum, double other) {
           return sum + std::exp(other - x[i]);
         });
}
double log_share(const std::vector<double>& x, std::size_t i) { return std::log(share(x, i)); }
double of_length(const std::vector<double>& x, std::size_t i) {
  return x[i] / std::max(std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0)), 1e-6);
}

TEST_CASE("each kind of normalisation is near its real value, along an outer axis") {
  check_normalised<ops::Softmax, uint8_t>({.axis = 0}, {0x1p-8F, 0}, 1, share);
  check_normalised<ops::Softmax, int8_t, int16_t>({.axis = 0}, {0x1p-16F, -32768}, 1, share);
  check_normalised<ops::Softmax, int16_t>({.axis = 0}, {0x1p-15F, 0}, 4, share);
  check_normalised<ops::LogSoftmax, float>({.axis = 0}, {}, 4e-6, log_share);
  check_normalised<ops::LogSoftmax, int8_t>({.axis = 0}, {0x1p-4F, 127}, 1, log_share);
  check_normalised<ops::LogSoftmax, uint8_t>({.axis = 0}, {0x1p-4F, 255}, 1, log_share);
  check_normalised<ops::L2Normalization, float>({.axis = 0}, {}, 1e-6, of_length);
  check_normalised<ops::L2Normalization, int8_t>({.axis = 0}, {0x1p-7F, 0}, 1, of_length);
  check_normalised<ops::L2Normalization, uint8_t>({.axis = 0}, {0x1p-7F, 128}, 1, of_length);
}

TEST_CASE("a row of more equal logits than 32 bits can sum is still normalised") {
  const Filled logits{std::vector<int8_t>(8192, 3), {0.1F, 0}};
  CHECK(run_layer<ops::Softmax, int16_t>(
            {logits}, {.type = DataType::Int16, .quantization = {{0x1p-16F, -32768}}})[0] ==
        -32768 + 8);
  CHECK(run_layer<ops::LogSoftmax, int8_t>({logits}, {.quantization = {{0x1p-4F, 127}}})[0] ==
        127 - 144);
}

TEST_CASE("reductions refuse what they would misread, by name") {
  const Filled bytes{std::vector<int8_t>(6), {1, 0}, Shape{2, 3}};
  const Filled empty{std::vector<float>{}, {}, Shape{2, 0}};
  CHECK(contains(Loaded{layer_on<ops::ReduceSum>({bytes}, {}, ReduceDescriptor{{2}})}.message(),
                 "(SUM): axis: out of range"));
  CHECK(contains(Loaded{layer_on<ops::ReduceMax>({bytes}, {.quantization = {{2, 0}}})}.message(),
                 "output: the scales or zero points differ"));
  CHECK(contains(Loaded{layer_on<ops::ArgMax>({bytes}, {})}.message(), "expected int32, got int8"));
  CHECK(contains(Loaded{layer_on<ops::ArgMax>({empty}, {.type = DataType::Int32})}.message(),
                 "size: must not be 0"));
  SmallBuilder graph;
  const LayerId x = graph.input(bytes.info);
  graph.output(graph.layer<ops::TopkV2>({x, graph.constant(Tensor<int32_t>{4})}));
  graph.next_result({.type = DataType::Int32});
  CHECK(contains(Loaded{graph}.message(), "(TOPK_V2): size: out of range: the limit is 3, got 4"));
}

/// Reshapes `[2, 3, 5]` to `[15, 2]` by arithmetic on its shape, and then takes each kind of table.
constexpr auto chain = [] {
  GraphBuilder<24, 1024> graph;
  const LayerOptions flags{.type = DataType::Bool};
  const LayerOptions indices{.type = DataType::Int32};
  const LayerOptions unit{.quantization = {{0x1p-15F, 0}}};
  LayerId x = graph.input({DataType::Int16, {2, 3, 5}, {1e-4F, 0}});
  const LayerId shape = graph.layer<ops::ShapeOf>({x}, {.type = DataType::Int64});
  const LayerId size = graph.layer<ops::Cast>({graph.layer<ops::ReduceProd>({shape})}, indices);
  const LayerId divisors = graph.constant(Tensor<int32_t, 2>{2, 7});
  const LayerId rests = graph.layer<ops::FloorMod>({size, divisors});
  const LayerId is_whole = graph.layer<ops::LogicalNot>({graph.layer<ops::Cast>({rests}, flags)});
  const LayerId parts = graph.layer<ops::FloorDiv>({size, divisors});
  const LayerId both =
      graph.layer<ops::LogicalAnd>({is_whole, graph.layer<ops::Less>({rests, parts}, flags)});
  x = graph.layer<ops::Reshape>({x, graph.layer<ops::SelectV2>({both, parts, rests}, indices)});
  x = graph.layer<ops::Exp>({graph.layer<ops::Tanh>({x}, {}, unit)},
                            {.quantization = {{1e-4F, 0}}});
  x = graph.layer<ops::Softmax>({x}, {}, unit);
  x = graph.layer<ops::Quantize>({x}, {.type = DataType::UInt8, .quantization = {{1.0F / 255, 0}}});
  x = graph.layer<ops::Gelu>({x});
  graph.output(graph.layer<ops::ReduceMin>({x}, {{1}}));
  return graph;
}();

TEST_CASE("the compiler folds a chain of shapes, and fills the tables that the loader does") {
  using Compiled = StaticModel<chain>;
  static_assert(Compiled::output_info<0>.shape == Shape{15});
  Random random{6};
  const auto x = random_values<int16_t>(random, 30);
  Blob y(15);
  Compiled compiled;
  compiled(Compiled::Input<0>{x.data()}, Compiled::Output<0>{y.data()});
  const Loaded loaded{chain};
  CHECK(Running{loaded}({blob_of(x)})[0] == y);
  CHECK(std::count(y.begin(), y.end(), y[0]) < 15);
}

}  // namespace
