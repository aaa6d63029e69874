/// \file
/// `map` and expressions against plain address arithmetic, in random layouts and against guard
/// pages.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>
#include <windrow/kernels/map.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/random_operand.hpp"

namespace {

namespace wr = windrow;
using namespace windrow::test;
using wr::Index;
using wr::Shape;
using wr::Tensor;

/// `kernel(a, b, c, out, scheduler)` must write `oracle` of the inputs, and nothing else.
template <typename A, typename B, typename C, typename Out>
void check_against(const auto& kernel, const auto& oracle) {
  Random random{sizeof(A) + sizeof(Out)};
  const auto backwards = [](Index count, wr::Task task) {
    while (count-- > 0) task(count);
  };
  for (int round = 0; round < 250; ++round) {
    const Shape shape = round == 0   ? Shape{301, 3, 167}
                        : round < 60 ? Shape{4, random.between(1, 400), 3}
                                     : random_output_shape(random);
    const bool dense = random.one_in(3);
    const auto smaller = [&] { return random.one_in(3) ? broadcastable_to(random, shape) : shape; };
    Operand<A> a{random, smaller(), dense};
    Operand<B> b{random, smaller(), dense};
    Operand<C> c{random, smaller(), dense};
    Operand<Out> apart{random, shape, dense};
    const Operand<Out>* out = &apart;
    if constexpr (std::is_same_v<A, Out>)
      if (a.tensor.shape() == shape && random.one_in(3)) out = &a;

    std::vector<Out> expected = out->memory.to_vector();
    const std::vector<Index> in_a = broadcast_offsets(a.placed.layout, shape);
    const std::vector<Index> in_b = broadcast_offsets(b.placed.layout, shape);
    const std::vector<Index> in_c = broadcast_offsets(c.placed.layout, shape);
    const std::vector<Index> in_out = offsets_of(out->placed.layout);
    for (std::size_t i = 0; i < in_out.size(); ++i)
      expected.begin()[out->placed.origin + in_out[i]] = static_cast<Out>(
          oracle(a.tensor.data()[in_a[i]], b.tensor.data()[in_b[i]], c.tensor.data()[in_c[i]]));

    INFO("round ", round);
    const wr::Scheduler scheduler{backwards, 3};
    REQUIRE((round % 2 == 0 ? kernel(a.tensor, b.tensor, c.tensor, out->tensor, scheduler)
                            : kernel(a.tensor, b.tensor, c.tensor, out->tensor)));
    REQUIRE(out->memory.to_vector() == expected);
  }
}

TEST_CASE("a function of batches is mapped over any layouts") {
  const auto function = [](auto x, auto y, auto z) { return wr::min(wr::abs(x - y), z); };
  check_against<float, float, float, float>(
      [&](const auto&... all) { return wr::map(function, all...); },
      [](float x, float y, float z) { return std::min(std::abs(x - y), z); });
}

TEST_CASE("a function of plain numbers is mapped too, and sees only elements") {
  const auto function = [](std::uint8_t x, bool y, double z) {
    return x % 7 + (y ? 1 : 0) + (z > 0 ? 9 : 0);
  };
  check_against<std::uint8_t, bool, double, std::uint8_t>(
      [&](const auto&... all) { return wr::map(function, all...); }, function);

  const std::vector<int> divisors{1, 2, 3};
  std::vector<int> out(3);
  CHECK(
      wr::map(std::function{[](int top, int bottom) { return top / bottom; }}, 12, divisors, out));
  CHECK(out == std::vector{12, 6, 4});
}

TEST_CASE("an expression of mixed types is evaluated over any layouts") {
  check_against<std::uint8_t, float, bool, bool>(
      [](const auto& x, const auto& y, const auto& z, const auto&... rest) {
        return wr::copy(wr::select(z, wr::cast<float>(x) / 32, 1) > y, rest...);
      },
      [](std::uint8_t x, float y, bool z) { return (z ? static_cast<float>(x) / 32 : 1) > y; });
}

TEST_CASE("planes of fixed rank are right or refused, wherever they lie in one buffer") {
  using Rows = wr::Strided<wr::Extents<wr::dynamic, wr::dynamic>>;
  using Pairs = wr::Strided<wr::Extents<wr::dynamic, wr::dynamic>, wr::Strides<wr::dynamic, 2>>;
  Random random{3};
  int accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    GuardedBuffer<float> buffer{900, random.pick({Against::End, Against::Start})};
    random.fill(buffer);
    const Index rows = random.between(1, 3);
    const Index columns = random.between(0, 40);
    const auto place = [&](Index pitch, Index step) {
      const Index room = 900 - ((rows - 1) * pitch + std::max<Index>(columns - 1, 0) * step + 1);
      return buffer.data() + random.pick({Index{0}, room, random.between(0, room)});
    };
    const auto pitch = [&] { return random.pick({columns, columns + 3, random.between(0, 90)}); };
    const Index pitches[]{pitch(), pitch(), pitch()};
    const wr::TensorAccessor<float, Rows> a{
        place(pitches[0], 1), {{random.pick({rows, Index{1}}), columns}, {pitches[0], 1}}};
    const wr::TensorAccessor<float, Pairs> b{place(pitches[1], 2), {{rows, columns}, {pitches[1]}}};
    const wr::TensorAccessor<float, Rows> out{place(pitches[2], 1),
                                              {{rows, columns}, {pitches[2], 1}}};

    std::vector<float> expected = buffer.to_vector();
    const std::vector<float> before = expected;
    for (Index row = 0; row < rows; ++row)
      for (Index i = 0; i < columns; ++i)
        expected.begin()[&out.at(row, i) - buffer.data()] =
            a.at(row % a.extent(0), i) - b.at(row, i);
    INFO("round ", round);
    const bool ok = wr::copy(a - b, out).ok();
    REQUIRE(buffer.to_vector() == (ok ? expected : before));
    REQUIRE(ok == wr::detail::check_memory(out, a, b).ok());
    accepted += ok ? 1 : 0;
  }
  CHECK(accepted > 200);
}

template <Index rows, Index columns>
void check_static_layouts() {
  Random random{rows};
  Tensor<std::int32_t, rows, columns + 1> a;
  Tensor<std::int32_t, columns> b;
  Tensor<std::int32_t, rows, columns> out;
  random.fill(a);
  random.fill(b);
  wr::copy(wr::slice(a, wr::all, wr::step<1, wr::edge>) ^ b, out);
  wr::copy(out >> 1, out);
  for (Index row = 0; row < rows; ++row)
    for (Index i = 0; i < columns; ++i)
      REQUIRE(out.at(row, i) == (a.at(row, i + 1) ^ b.at(i)) >> 1);
}

TEST_CASE("static layouts are right at each size that has a loop of its own") {
  check_static_layouts<2, 3>();
  check_static_layouts<5, 37>();
  check_static_layouts<2, 1001>();
  check_static_layouts<200, 3>();
}

TEST_CASE("the result says what the types leave to be refused") {
  Tensor<float, 4> a{1, 2, 3, 4};
  Tensor<float, 4> out;
  static_assert(std::is_same_v<decltype(wr::copy(a + 1, out)), wr::Ok>);
  CHECK(wr::copy(wr::slice(a, wr::reversed) + 1, a).error == wr::Error::Overlap);
  const std::vector<float> three(3);
  const wr::Status status = wr::copy(a + three, out);
  CHECK((status.error == wr::Error::NotBroadcastable && status.slot == 1));
  CHECK(wr::copy(a * wr::slice(a, 4), out).error == wr::Error::OutOfRange);
  CHECK(wr::copy(-a, wr::slice(out, wr::range(0, 4, 0))).error == wr::Error::Zero);
  CHECK((a == Tensor<float, 4>{1, 2, 3, 4} && out == Tensor<float, 4>{}));
  CHECK(wr::copy(a * wr::slice(a, 1), out));
  CHECK(out == Tensor<float, 4>{2, 4, 6, 8});
}

TEST_CASE(
    "a kept expression holds its views, numbers and temporaries, and refers to named tensors") {
  Tensor<float, 3> a{1, 2, 3};
  const auto scaled = [&](float gain) {
    const auto inner = wr::slice(a, wr::reversed) * gain;
    return inner + Tensor<float, 3>{10, 20, 30};
  };
  const auto first = scaled(2);
  const auto second = scaled(0);
  a.at(0) = 5;
  Tensor<float, 2, 3> out;
  wr::copy(first, out[0]);
  wr::map([](auto x, float offset) { return x + offset; }, second, 0.5F, out[1]);
  CHECK(out == Tensor<float, 2, 3>{16, 24, 40, 10.5F, 20.5F, 30.5F});
}

TEST_CASE("the operators leave other types their own meaning") {
  using namespace windrow;
  Tensor<float, 2, 2> a{1, 2, 3, 4};
  static_assert(std::is_same_v<decltype(a == Tensor<float, 2, 2>{}), bool>);
  static_assert(std::is_same_v<decltype(!slice(a, 0)), bool>);
  static_assert(std::is_same_v<decltype(std::vector{1} < std::vector{2}), bool>);
  using std::max;
  CHECK(max(std::vector{1, 5}, std::vector{2, 0}) == std::vector{2, 0});
  CHECK(abs(-2) == 2);
}

}  // namespace
