// The element-wise operators as layers: floats against the maths library, plain integers against
// their definitions, and quantised ones against their formulas or their real values.
#include <cmath>
#include <functional>
#include <windrow/ops/activation/all.hpp>
#include <windrow/ops/arithmetic/all.hpp>
#include <windrow/ops/logic/all.hpp>
#include <windrow/ops/quantize/all.hpp>

#include "support/one_layer.hpp"
#include "support/pointwise_oracles.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
namespace oracle = windrow::test::pointwise;
using oracle::Wide;
using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint8_t;

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
const LayerOptions bools{.type = DataType::Bool};

/// Edges, and then values of every size. There are no subnormals, which some back ends flush.
std::vector<float> all_sorts(std::uint64_t seed) {
  std::vector<float> values{0,        -0.0F,     1,         -1,  0.5F,       -0.5F,
                            1.5F,     2.5F,      -2.5F,     3,   8388607.5F, -8388609.0F,
                            infinite, -infinite, no_number, 0.1F};
  Random random{seed};
  while (values.size() < 1001)
    values.push_back(std::ldexp(random.value<float>(),
                                random.one_in(4) ? static_cast<int>(random.between(-60, 120)) : 0));
  return values;
}

bool is_close(float got, double exact, double relative, double absolute = 0) {
  const auto wanted = static_cast<float>(exact);
  if (std::isnan(wanted)) return std::isnan(got);
  return got == wanted || std::abs(got - exact) <= absolute + relative * std::abs(exact);
}

template <typename Op, typename... Descriptor>
void check_curve(double (*exact)(double), double relative, double absolute = 0,
                 const Descriptor&... descriptor) {
  const std::vector<float> x = all_sorts(1);
  const std::vector<float> y = run_layer<Op, float>({x}, {}, descriptor...);
  for (std::size_t i = 0; i < x.size(); ++i)
    REQUIRE_MESSAGE(is_close(y[i], exact(x[i]), relative, absolute), Op::signature.name, " of ",
                    x[i], " is ", y[i]);
}

double elu(double x) { return x < 0 ? std::expm1(x) : x; }
double gelu(double x) { return x * std::erfc(-x / std::sqrt(2.0)) / 2; }
double near_gelu(double x) {
  return x * (1 + std::tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))) / 2;
}
double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double inverse_root(double x) { return 1 / std::sqrt(x); }

TEST_CASE("functions of a float agree with the maths library, at every size and on the edges") {
  check_curve<ops::Abs>(std::fabs, 0);
  check_curve<ops::Neg>([](double x) { return -x; }, 0);
  check_curve<ops::Sign>([](double x) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; }, 0);
  check_curve<ops::Square>([](double x) { return x * x; }, 0, 1e-37);
  check_curve<ops::Floor>(std::floor, 0);
  check_curve<ops::Ceil>(std::ceil, 0);
  check_curve<ops::Round>(std::nearbyint, 0);
  check_curve<ops::Exp>(std::exp, 3e-7, 1e-37);
  check_curve<ops::Log>(std::log, 3e-7);
  check_curve<ops::Rsqrt>(inverse_root, 2e-7);
  check_curve<ops::Sin>(std::sin, 0, 2e-7);
  check_curve<ops::Cos>(std::cos, 0, 2e-7);
  check_curve<ops::Elu>(elu, 0, 2e-7);
  check_curve<ops::Gelu>(gelu, 3e-7, 5e-7);
  check_curve<ops::Gelu>(near_gelu, 3e-7, 5e-7, GeluDescriptor{true});
  CHECK(std::signbit(run_layer<ops::Ceil, float>({std::vector{-0.5F}})[0]));
}

/// Runs `Op` on every pair of `values`, by broadcasting, and gives each result to `accepts`.
template <typename Op, typename Out, typename T>
void check_pairs(const std::vector<T>& values, const auto& accepts,
                 const LayerOptions& result = {}) {
  const Index n = std::ssize(values);
  const std::vector<Out> got = run_layer<Op, Out>({{values, {}, Shape{n, 1}}, values}, result);
  for (std::size_t i = 0; i < got.size(); ++i) {
    const T a = values[i / values.size()];
    const T b = values[i % values.size()];
    REQUIRE_MESSAGE(accepts(got[i], a, b), Op::signature.name, " of ", a, " and ", b, " is ",
                    got[i]);
  }
}

TEST_CASE("functions of two floats agree with the maths library") {
  std::vector<float> x = all_sorts(2);
  x.resize(70);
  const auto near = [](double (*exact)(double, double), double relative) {
    return [=](float got, float a, float b) { return is_close(got, exact(a, b), relative, 1e-37); };
  };
  check_pairs<ops::Pow, float>(x, near(std::pow, 1e-7));
  check_pairs<ops::FloorDiv, float>(x,
                                    near([](double a, double b) { return std::floor(a / b); }, 0));
  check_pairs<ops::FloorMod, float>(x, near(
                                           [](double a, double b) {
                                             const double rest = std::fmod(a, b);
                                             return rest != 0 && (rest < 0) != (b < 0) ? rest + b
                                                                                       : rest;
                                           },
                                           0));
  check_pairs<ops::SquaredDifference, float>(
      x, near([](double a, double b) { return (a - b) * (a - b); }, 3e-7));
  check_pairs<ops::Prelu, float>(x, near([](double a, double b) { return a < 0 ? a * b : a; }, 0));
}

template <typename T>
std::vector<T> integer_edges() {
  using Limits = std::numeric_limits<T>;
  return {0,
          1,
          -1,
          2,
          -2,
          3,
          7,
          -7,
          12,
          -12,
          100,
          129,
          -255,
          30000,
          Limits::max(),
          Limits::min(),
          Limits::min() + 1,
          5,
          -5};
}

TEST_CASE_TEMPLATE("plain integers wrap, and what is divided by 0 gives 0", T, int32_t, int64_t) {
  __extension__ using Exact = __int128;
  const auto is = [](Exact (*exact)(Exact, Exact)) {
    return [=](T got, T a, T b) { return got == static_cast<T>(exact(a, b)); };
  };
  const std::vector<T> x = integer_edges<T>();
  check_pairs<ops::Sub, T>(x, is([](Exact a, Exact b) { return a - b; }));
  check_pairs<ops::Mul, T>(x, is([](Exact a, Exact b) { return a * b; }));
  check_pairs<ops::Div, T>(x, is([](Exact a, Exact b) { return b == 0 ? 0 : a / b; }));
  check_pairs<ops::Minimum, T>(x, is([](Exact a, Exact b) { return std::min(a, b); }));
  check_pairs<ops::FloorMod, T>(x,
                                is([](Exact a, Exact b) { return b == 0 ? 0 : (a % b + b) % b; }));
  check_pairs<ops::FloorDiv, T>(
      x, is([](Exact a, Exact b) { return b == 0 ? 0 : (a - (a % b + b) % b) / b; }));

  constexpr T least = std::numeric_limits<T>::min();
  const std::vector<T> few{-4, 0, 9, least};
  CHECK(run_layer<ops::Abs, T>({few}) == std::vector<T>{4, 0, 9, least});
  CHECK(run_layer<ops::Neg, T>({few}) == std::vector<T>{4, 0, -9, least});
  CHECK(run_layer<ops::Sign, T>({few}) == std::vector<T>{-1, 0, 1, -1});
}

TEST_CASE("an integer power wraps, or goes towards zero") {
  CHECK(run_layer<ops::Pow, int32_t>(
            {std::vector{-3, 0, 2, 2, -1, -1, 1}, std::vector{3, 0, 32, -1, -3, -4, -9}}) ==
        std::vector{-27, 1, 0, 0, -1, 1, 1});
}

TEST_CASE_TEMPLATE("comparisons are those of C++", T, float, int16_t, int32_t, int64_t) {
  std::vector<T> x;
  if constexpr (std::is_floating_point_v<T>)
    (x = all_sorts(3)).resize(35);
  else
    x = integer_edges<T>();
  const auto is = [](auto compare) {
    return [=](uint8_t got, T a, T b) { return got == compare(a, b); };
  };
  check_pairs<ops::Equal, uint8_t>(x, is(std::equal_to{}), bools);
  check_pairs<ops::NotEqual, uint8_t>(x, is(std::not_equal_to{}), bools);
  check_pairs<ops::Less, uint8_t>(x, is(std::less{}), bools);
  check_pairs<ops::LessEqual, uint8_t>(x, is(std::less_equal{}), bools);
  check_pairs<ops::Greater, uint8_t>(x, is(std::greater{}), bools);
  check_pairs<ops::GreaterEqual, uint8_t>(x, is(std::greater_equal{}), bools);
}

TEST_CASE_TEMPLATE("a scalar on either side meets a row of any length", T, float, int16_t, int8_t) {
  const std::vector<T> scalar{7};
  std::vector<T> row;
  std::vector<T> larger;
  std::vector<uint8_t> below;
  for (int length = 1; length <= 70; ++length) {
    CAPTURE(length);
    row.push_back(static_cast<T>(length * 37 % 23 - 4));
    larger.push_back(std::max(row.back(), scalar[0]));
    below.push_back(scalar[0] < row.back());
    REQUIRE(run_layer<ops::Maximum, T>({row, scalar}) == larger);
    REQUIRE(run_layer<ops::Maximum, T>({scalar, row}) == larger);
    REQUIRE(run_layer<ops::Less, uint8_t>({scalar, row}, bools) == below);
  }
}

TEST_CASE("logic takes any byte but 0 for true") {
  std::vector<uint8_t> a, b, both, either, same, neither_a;
  Random random{4};
  for (int i = 0; i < 131; ++i) {
    const bool x = a.emplace_back(random.pick<uint8_t>({0, 0, 1, 2, 255})) != 0;
    const bool y = b.emplace_back(random.pick<uint8_t>({0, 0, 1, 4, 128})) != 0;
    both.push_back(x && y), either.push_back(x || y), same.push_back(x == y),
        neither_a.push_back(!x);
  }
  const std::vector inputs{Filled{a}.as(DataType::Bool), Filled{b}.as(DataType::Bool)};
  CHECK(run_layer<ops::LogicalAnd, uint8_t>(inputs) == both);
  CHECK(run_layer<ops::LogicalOr, uint8_t>(inputs) == either);
  CHECK(run_layer<ops::Equal, uint8_t>(inputs) == same);
  CHECK(run_layer<ops::LogicalNot, uint8_t>({inputs[0]}) == neither_a);
}

TEST_CASE_TEMPLATE("a selection broadcasts its condition as its operator says", T, int8_t, int16_t,
                   float, int64_t) {
  constexpr Index n = 67;
  Random random{5};
  const auto a = random_values<T>(random, n * n);
  const auto b = random_values<T>(random, n * n);
  std::vector<uint8_t> flags(n);
  for (uint8_t& flag : flags) flag = random.pick<uint8_t>({0, 0, 1, 128});
  const std::vector<Filled> inputs{
      Filled{flags}.as(DataType::Bool), {a, {}, Shape{n, n}}, {b, {}, Shape{n, n}}};
  std::vector<T> rows, columns;
  for (std::size_t i = 0; i < a.size(); ++i) {
    rows.push_back(flags[i / n] != 0 ? a[i] : b[i]);
    columns.push_back(flags[i % n] != 0 ? a[i] : b[i]);
  }
  CHECK(run_layer<ops::Select, T>(inputs, {.type = data_type_of<T>}) == rows);
  CHECK(run_layer<ops::SelectV2, T>(inputs, {.type = data_type_of<T>}) == columns);
}

/// Calls `visit(T{}, type)` for each type that CAST can give.
void for_each_cast_type(const auto& visit) {
  using enum DataType;
  visit(float{}, Float32), visit(bool{}, Bool), visit(int8_t{}, Int8), visit(uint8_t{}, UInt8);
  visit(int16_t{}, Int16), visit(int32_t{}, Int32), visit(int64_t{}, Int64);
  visit(std::uint32_t{}, UInt32), visit(std::uint64_t{}, UInt64);
}

Blob cast_of(DataType from, const Blob& bytes, DataType to) {
  Filled input = Filled{bytes}.as(from);
  input.info.shape = {std::ssize(bytes) / size_of(from)};
  return run_layer<ops::Cast, Byte>({input}, {.type = to});
}

TEST_CASE("a cast between any two types is that of C++") {
  for_each_cast_type([]<typename From>(From, DataType from) {
    for_each_cast_type([from]<typename To>(To, DataType to) {
      Blob given, wanted;
      Random random{6};
      for (int i = 0; i < 37; ++i) {
        // A float must fit. Integers need not, and some of them have only high bits.
        From x = std::is_floating_point_v<From>
                     ? static_cast<From>(random.between(0, 500)) / static_cast<From>(4)
                     : static_cast<From>(random.bits() << 8 * (i % 8));
        if (i == 0) x = 0;
        const auto y = static_cast<To>(x);
        given.insert(given.end(), reinterpret_cast<const Byte*>(&x),
                     reinterpret_cast<const Byte*>(&x + 1));
        wanted.insert(wanted.end(), reinterpret_cast<const Byte*>(&y),
                      reinterpret_cast<const Byte*>(&y + 1));
      }
      CHECK_MESSAGE(cast_of(from, given, to) == wanted, std::string{name_of(from)}, " to ",
                    std::string{name_of(to)});
    });
  });
  CHECK(run_layer<ops::Cast, int32_t>({std::vector{-1.9F, 3e9F, -infinite, no_number}},
                                      {.type = DataType::Int32}) ==
        std::vector{-1, INT32_MAX, INT32_MIN, 0});
}

/// Mostly on the scales of models, and sometimes on that of a dead branch.
template <typename T>
Quantization random_quantization(Random& random) {
  const int exponent =
      random.one_in(8) ? -27 : static_cast<int>(random.between(-8, -2)) - (sizeof(T) == 2 ? 8 : 0);
  return {std::ldexp(1.5F + random.value<float>() / 16, exponent),
          sizeof(T) == 2 ? 0 : random.value<T>()};
}

/// `formula(a, b, sa, sb, so)` is in steps. The result may be `slack` away.
template <typename Op, typename T, typename B = T>
void check_formula(Wide (*formula)(Wide, Wide, float, float, float), Wide slack = 0) {
  Random random{7};
  for (int trial = 0; trial < 40; ++trial) {
    const Quantization qa = random_quantization<T>(random);
    const Quantization qb = random_quantization<B>(random);
    const Quantization out = random_quantization<T>(random);
    const auto a = random_values<T>(random, 131);
    const auto b = random_values<B>(random, 131);
    const auto got = run_layer<Op, T>({{a, qa}, {b, qb}}, {.quantization = out});
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Wide steps =
          formula(a[i] - qa.zero_point, b[i] - qb.zero_point, qa.scale, qb.scale, out.scale);
      REQUIRE_MESSAGE(std::abs(got[i] - oracle::stored<T>(steps + out.zero_point)) <= slack,
                      Op::signature.name, " in trial ", trial);
    }
  }
}

TEST_CASE_TEMPLATE("quantised operators of two inputs follow their formulas", T, int8_t, uint8_t,
                   int16_t) {
  using oracle::scale;
  check_formula<ops::Mul, T>(
      [](Wide a, Wide b, float sa, float sb, float so) { return scale(a * b, sa * sb / so); });
  check_formula<ops::Add, T>([](Wide a, Wide b, float sa, float sb, float so) {
    constexpr Wide raised = sizeof(T) == 1 ? 1 << 20 : 1 << 15;
    const double t = 2.0 * std::max(sa, sb);
    return scale(scale(a * raised, sa / t, 1 << 30) + scale(b * raised, sb / t, 1 << 30),
                 t / (raised * double{so}));
  });
  check_formula<ops::Prelu, T, std::conditional_t<sizeof(T) == 1, T, int8_t>>(
      [](Wide x, Wide alpha, float sx, float sa, float so) {
        using Real = std::conditional_t<sizeof(T) == 1, float, double>;
        return x >= 0 ? scale(x, Real{sx} / so) : scale(x * alpha, Real{sx} * sa / so);
      });
  if constexpr (std::is_signed_v<T>)
    check_formula<ops::SquaredDifference, T>([](Wide a, Wide b, float sa, float sb, float so) {
      constexpr Wide raised = sizeof(T) == 1 ? 128 : 1;
      const double t = 2.0 * std::max(sa, sb);
      const Wide gap = scale(a * raised, sa / t) - scale(b * raised, sb / t);
      return scale(gap * gap, t * t / (raised * raised * double{so}));
    });
  if constexpr (sizeof(T) == 1)
    check_formula<ops::Div, T>(
        [](Wide a, Wide b, float sa, float sb, float so) {
          return b == 0 ? a * 256
                        : oracle::steps(static_cast<double>(a) * sa /
                                        (static_cast<double>(b) * sb * so));
        },
        1);
}

TEST_CASE_TEMPLATE("bytes compare by their real values, in steps of 1/256", T, int8_t, uint8_t) {
  Random random{8};
  for (const float larger : {0.001F, 0.3F, 3.0F, 0x1p30F}) {
    const auto a = random_values<T>(random, 500);
    const auto b = random_values<T>(random, 500);
    const auto got =
        run_layer<ops::Less, uint8_t>({{a, {larger, 100}}, {b, {larger * 0.75F, 90}}}, bools);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const double unit = larger > 4 ? 1 : larger;
      REQUIRE(got[i] == (oracle::scale((a[i] - 100) * 256, unit) <
                         oracle::scale((b[i] - 90) * 256, static_cast<float>(unit * 0.75))));
    }
  }
}

/// Spreads `[low, high]` over the input, and the function's values there over the output.
template <typename Op, typename T, typename... Descriptor>
void check_steps(double (*exact)(double), float low, float high, float out_scale, Wide slack,
                 const Descriptor&... descriptor) {
  const Quantization in =
      sizeof(T) == 2
          ? Quantization{high / 32767, 0}
          : Quantization{(high - low) / 255, static_cast<int>(std::numeric_limits<T>::min() -
                                                              low * 255 / (high - low))};
  const Quantization out = sizeof(T) == 2
                               ? Quantization{out_scale / 256, 0}
                               : Quantization{out_scale, std::numeric_limits<T>::min() + 128};
  std::vector<T> x;
  for (int q = std::numeric_limits<T>::min(); q <= std::numeric_limits<T>::max();
       q += sizeof(T) == 2 ? 37 : 1)
    if (low != 0 || static_cast<float>(q - in.zero_point) * in.scale > 0.5F)
      x.push_back(static_cast<T>(q));
  const auto y = run_layer<Op, T>({{x, in}}, {.quantization = out}, descriptor...);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Wide steps = oracle::steps(exact((x[i] - in.zero_point) * double{in.scale}) / out.scale);
    REQUIRE_MESSAGE(std::abs(y[i] - oracle::stored<T>(steps + out.zero_point)) <= slack,
                    Op::signature.name, " of ", +x[i]);
  }
}

TEST_CASE_TEMPLATE("quantised functions are near their real values", T, int8_t, uint8_t, int16_t) {
  const Wide interpolated = sizeof(T) == 2 ? 6 : 1;
  check_steps<ops::Abs, T>(std::fabs, -3, 5, 0.03F, 1);
  check_steps<ops::ReluN1To1, T>([](double x) { return std::clamp(x, -1.0, 1.0); }, -3, 2, 0.01F,
                                 1);
  check_steps<ops::Relu0To1, T>([](double x) { return std::clamp(x, 0.0, 1.0); }, -3, 2, 0.01F, 1);
  check_steps<ops::LeakyRelu, T>([](double x) { return x < 0 ? -2 * x : x; }, -3, 2, 0.04F, 1,
                                 LeakyReluDescriptor{-2});
  check_steps<ops::Elu, T>(elu, -4, 2, 0.01F, 1);
  check_steps<ops::Gelu, T>(gelu, -7, 7, 0.002F, 1);
  check_steps<ops::Gelu, T>(near_gelu, -7, 7, 0.02F, 1, GeluDescriptor{true});
  check_steps<ops::Exp, T>(std::exp, -3, 3, 0.16F, interpolated);
  check_steps<ops::Log, T>(std::log, 0, 8, 0.02F, interpolated);
  check_steps<ops::Rsqrt, T>(inverse_root, 0, 4, 0.012F, interpolated);
  for (const float reach : {0.01F, 8.0F, 30.0F}) {
    check_steps<ops::Logistic, T>(logistic, -reach, reach, 1.0F / 128, interpolated);
    check_steps<ops::Tanh, T>(std::tanh, -reach, reach, 1.0F / 128, interpolated);
  }
  check_steps<ops::Tanh, T>(std::tanh, -2, 2, 0.01F, 1);
}

TEST_CASE("logits may be masked on the scale of the lowest float") {
  const Quantization masked{9.3e35F, 127};
  const std::vector<int8_t> x{-128, 0, 127};
  CHECK(run_layer<ops::Mul, int8_t>({{x, {0.2F, 0}}, {x, {0.001F, -128}}},
                                    {.quantization = masked}) == std::vector<int8_t>(3, 127));
  CHECK(run_layer<ops::Softmax, int8_t>({{x, masked}}, {.quantization = {{0x1p-8F, -128}}}) ==
        std::vector<int8_t>{-128, -128, 127});
  static_assert(detail::quantized_bounds<int8_t>(Activation::None, {9.3e35F, 127}).low == -128);
}

TEST_CASE("the inverse root of a negative byte fails the run, and names the node") {
  const std::vector<int8_t> x{5, -4};
  const SmallBuilder graph = layer_on<ops::Rsqrt>({{x, {1, -3}}}, {});
  const Loaded loaded{graph};
  Running running{loaded};
  int8_t y[2];
  REQUIRE_OK(running->set_input(0, x.data(), 2));
  REQUIRE_OK(running->set_output(0, &y[0], 2));
  CHECK(to_string(running->execute()) == "node 1 (RSQRT): input 0: must be positive");
}

TEST_CASE("a sum of many int8 tensors is rounded once, and cannot overflow") {
  GraphBuilder<8, 1024> graph;
  const LayerId x = graph.input({DataType::Int8, {3}, {0.5F, -128}});
  graph.output(graph.layer<ops::AddN>({x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x},
                                      {.quantization = {{16, -100}}}));
  CHECK(values_in<int8_t>(run_graph(graph, {std::vector<int8_t>{-128, -127, 127}})[0]) ==
        std::vector<int8_t>{-100, -99, 59});
}

TEST_CASE("int32 is requantised exactly, and saturates") {
  CHECK(run_layer<ops::Quantize, int32_t>(
            {{std::vector<int16_t>{-32768, -3, 0, 20000}, {0x1p17F, 0}}},
            {.type = DataType::Int32, .quantization = {{1, 5}}}) ==
        std::vector{INT32_MIN, 5 - 3 * 131072, 5, INT32_MAX});
  CHECK(
      run_layer<ops::Quantize, int8_t>({{std::vector{INT32_MIN, -(3 << 24), INT32_MAX}, {1, 1}}},
                                       {.type = DataType::Int8, .quantization = {{0x1p25F, 0}}}) ==
      std::vector<int8_t>{-64, -2, 64});
}

TEST_CASE("weights are dequantised with a scale for each index of an inner axis") {
  const int8_t stored[]{1, -2, 3, 4, 5, -6, 7, 8, 9, 10, 11, -128};
  const float scales[]{0.5F, 2, 4};
  SmallBuilder graph;
  const LayerId weights = graph.constant(TensorAccessor{&stored[0], Shape{2, 3, 2}}, scales, 1);
  graph.output(graph.layer<ops::Dequantize>({weights}, {.type = DataType::Float32}));
  CHECK(values_in<float>(run_graph(graph, {})[0]) ==
        std::vector<float>{0.5, -1, 6, 8, 20, -24, 3.5, 4, 18, 20, 44, -512});
}

template <typename Op>
std::string refusal_of(const std::vector<Filled>& inputs, const LayerOptions& result = {}) {
  return Loaded{layer_on<Op>(inputs, result)}.message();
}

TEST_CASE("element-wise operators refuse what they would misread, by name") {
  const std::vector<int16_t> words(2);
  const std::vector<float> reals(2);
  const Filled flags = Filled{Blob(2)}.as(DataType::Bool);
  CHECK(contains(refusal_of<ops::Less>({reals, reals}),
                 "(LESS): output: wrong element type: expected bool"));
  CHECK(contains(refusal_of<ops::Less>({reals, words}, bools), "input 1: wrong element type"));
  CHECK(contains(refusal_of<ops::Less>({flags, flags}), "unsupported element type: got bool"));
  CHECK(contains(refusal_of<ops::Mul>({{words, {1, 0}}, {words, {1, 7}}}),
                 "zero point 1: out of range"));
  CHECK(contains(refusal_of<ops::Exp>({words}), "input: has no quantisation scale"));
  CHECK(contains(refusal_of<ops::Sin>({{words, {1, 0}}}), "unsupported element type: got int16"));
  CHECK(contains(refusal_of<ops::Cast>({reals}, {.type = DataType::Float16}), "got float16"));
  CHECK(contains(refusal_of<ops::SelectV2>({flags, {words, {1, 0}}, {words, {2, 0}}}),
                 "input 2: the scales or zero points differ"));
  CHECK(contains(refusal_of<ops::Maximum>({{words, {1, 0}}, {words, {2, 0}}}),
                 "input 1: the scales or zero points differ"));
  CHECK(refusal_of<ops::Maximum>({{words, {1, 0}}, {words, {0x1.000002p0F, 0}}}) == "ok");
}

}  // namespace
