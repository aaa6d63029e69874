/// \file
/// Reductions against a naive oracle, over random layouts and axes, and against guard pages.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>
#include <windrow/kernels/mean.hpp>
#include <windrow/kernels/reductions.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/random_operand.hpp"

namespace {

namespace wr = windrow;
using namespace windrow::test;
using wr::Index;
using wr::Shape;
using wr::Tensor;
using Terms = std::vector<double>;

const auto backwards = [](Index count, wr::Task task) {
  while (count-- > 0) task(count);
};

/// The terms of each result, in row-major order.
std::vector<Terms> grouped(const Terms& terms, const Shape& shape, const Shape& kept) {
  std::vector<Terms> groups(static_cast<std::size_t>(kept.size()));
  auto term = terms.begin();
  for (const Index result : broadcast_offsets(wr::BoundedLayout{kept}, shape))
    groups.begin()[result].push_back(*term++);
  return groups;
}

/// `reduce(a, b, rest...)` must give `oracle` of the terms, each of which is `term(a, b)`.
template <typename T, typename Out>
void check_against(const auto& reduce, const auto& term, double (*oracle)(const Terms&),
                   bool needs_terms, double tolerance = 0) {
  Random random{sizeof(T) + sizeof(Out)};
  const auto is_near = [&](auto got, const Terms& terms) {
    return std::abs(static_cast<double>(got) - oracle(terms)) <=
           tolerance * static_cast<double>(terms.size());
  };
  for (int round = 0; round < 250; ++round) {
    const Shape shape = round == 0   ? Shape{3, 49999}
                        : round < 4  ? Shape{2, 130, 131}
                        : round < 40 ? Shape{2, random.between(100, 1300), 3}
                                     : random_output_shape(random);
    const bool dense = random.one_in(2);
    const Operand<T> a{random, shape, dense};
    const Operand<T> b{random, random.one_in(2) ? broadcastable_to(random, shape) : shape, dense};
    Terms terms;
    const std::vector<Index> in_b = broadcast_offsets(b.placed.layout, shape);
    for (const T value : values_of(a.tensor))
      terms.push_back(term(value, b.tensor.data()[in_b[terms.size()]]));

    INFO("round ", round);
    const auto whole = reduce(a.tensor, b.tensor);
    REQUIRE(whole.ok() == (!terms.empty() || !needs_terms));
    if (whole) REQUIRE(is_near(*whole, terms));

    std::vector<Index> axes;
    Shape kept = shape;
    Shape dropped;
    for (Index axis = 0; axis < shape.rank(); ++axis) {
      if (random.one_in(2)) {
        dropped.push_back(shape[axis]);
        continue;
      }
      axes.push_back(random.one_in(2) ? axis : axis - shape.rank());
      kept[axis] = 1;
    }
    Operand<Out> out{random, random.one_in(2) ? kept : dropped, dense};
    std::vector<Out> expected = out.memory.to_vector();
    const wr::Status status =
        reduce(a.tensor, b.tensor, out.tensor, wr::Axes{axes}, wr::Scheduler{backwards, 3});
    REQUIRE(status.ok() == (!terms.empty() || !needs_terms || kept.size() == 0));
    if (status) {
      const std::vector<Index> places = offsets_of(out.placed.layout);
      auto place = places.begin();
      for (const Terms& group : grouped(terms, shape, kept)) {
        const Out got = out.tensor.data()[*place];
        if (!is_near(got, group)) FAIL("result ", place - places.begin(), " is ", got);
        expected.begin()[out.placed.origin + *place++] = got;
      }
    }
    REQUIRE(out.memory.to_vector() == expected);
  }
}

double total(const Terms& terms) { return std::accumulate(terms.begin(), terms.end(), 0.0); }
double first(double x, double /*y*/) { return x; }

TEST_CASE("sums of narrow integers widen, and are exact") {
  check_against<std::uint8_t, std::int64_t>(
      [](const auto& a, const auto&, const auto&... rest) { return wr::sum(a, rest...); }, first,
      total, false);
  check_against<std::int16_t, std::int64_t>([](const auto&... all) { return wr::dot(all...); },
                                            std::multiplies<double>{}, total, false);
}

TEST_CASE("the mean of an expression is close") {
  check_against<float, float>(
      [](const auto& a, const auto& b, const auto&... rest) { return wr::mean(a - b, rest...); },
      std::minus<double>{},
      [](const Terms& terms) { return total(terms) / static_cast<double>(terms.size()); }, true,
      1e-6);
}

TEST_CASE("extremes, and the position of the first of them, are exact") {
  check_against<double, double>(
      [](const auto& a, const auto&, const auto&... rest) { return wr::min(a, rest...); }, first,
      [](const Terms& terms) { return std::ranges::min(terms); }, true);
  check_against<std::int8_t, std::int32_t>(
      [](const auto& a, const auto&, const auto&... rest) { return wr::argmax(a, rest...); }, first,
      [](const Terms& terms) {
        return static_cast<double>(std::ranges::max_element(terms) - terms.begin());
      },
      true);
}

TEST_CASE("any_of looks at every element") {
  check_against<float, bool>([](const auto& a, const auto& b,
                                const auto&... rest) { return wr::any_of(a > b + 13, rest...); },
                             [](float x, float y) { return x > y + 13; },
                             [](const Terms& terms) { return total(terms) > 0 ? 1.0 : 0.0; },
                             false);
}

TEST_CASE("static layouts give the value itself") {
  const Tensor<float, 2, 3> a{1, -2, NAN, 4, -2, 4};
  static_assert(std::is_same_v<decltype(wr::sum(a * a)), float>);
  CHECK((wr::max(a) == 4 && wr::argmax(a) == 3 && wr::argmin(wr::transpose(a)) == 2));
  CHECK((wr::sum(a < 2) == 3 && !wr::all_of(wr::equal(a, a)) && wr::mean(a[1]) == 2));

  static Tensor<std::uint16_t, 300, 301> large;
  std::ranges::fill(large, 65535);
  CHECK(wr::sum(large) == std::int64_t{65535} * 300 * 301);
  CHECK(wr::sum(large[7]) == 65535 * 301);
  CHECK(wr::sum(wr::slice(large, wr::all, wr::at<0>)) == 65535 * 300);
}

TEST_CASE("a crop of fixed rank is reduced without its gaps") {
  Tensor<float, 9, 50> x;
  std::iota(x.begin(), x.end(), 0.0F);
  for (const Index columns : {3, 17, 49}) {
    const auto crop = wr::slice(x, wr::all, wr::range(0, columns));
    CHECK(*wr::argmax(crop) == 9 * columns - 1);
    CHECK(*wr::sum(crop - crop[0]) == static_cast<float>(50 * 36 * columns));
    CHECK(*wr::dot(crop[1], crop[1]) ==
          std::inner_product(&x.at(1, 0), &x.at(1, columns), &x.at(1, 0), 0.0F));
  }
}

TEST_CASE("a long float sum is accurate, and the same on any number of threads") {
  std::vector<float> values(1'000'003);
  Random{5}.fill(values);
  for (float& value : values) value += 8;
  const float alone = *wr::sum(values);
  CHECK(alone == doctest::Approx(std::accumulate(values.begin(), values.end(), 0.0)).epsilon(2e-6));
  for (const Index threads : {2, 7})
    CHECK(*wr::sum(values, wr::Scheduler{backwards, threads}) == alone);
}

TEST_CASE("a reduction refuses wrong axes, shapes and overlap, and results saturate") {
  Tensor<float, 2, 3> a{1, 2, 3, 4, 5, 300};
  Tensor<float, 3> out;
  CHECK(wr::mean(a, out, 2).error == wr::Error::OutOfRange);
  CHECK(wr::mean(a, out, {0, -2}).error == wr::Error::Repeated);
  CHECK(wr::mean(a, out, wr::DimX).error == wr::Error::ExtentMismatch);
  CHECK(wr::mean(a, a[0], 0).error == wr::Error::Overlap);
  CHECK(wr::sum(a + std::span{out.data(), 2}).status().error == wr::Error::NotBroadcastable);
  CHECK(wr::max(wr::slice(a, 2)).status().error == wr::Error::OutOfRange);
  CHECK(wr::mean(a, out, {{0}}));  // The network layer, with its descriptor.
  CHECK(out == Tensor<float, 3>{2.5F, 3.5F, 151.5F});
  Tensor<std::int8_t, 3> bytes;
  CHECK(wr::mean(a, bytes, {0}));
  CHECK(bytes == Tensor<std::int8_t, 3>{2, 3, 127});
}

TEST_CASE("array_equal compares shapes and elements, and not strides") {
  const Tensor<int, 2, 2> a{1, 2, 3, 4};
  CHECK(wr::array_equal(wr::transpose(a), Tensor<int, 2, 2>{1, 3, 2, 4}));
  CHECK(wr::array_equal(wr::slice(a, 1), std::vector{3, 4}));
  CHECK(!wr::array_equal(wr::transpose(a), a));
  CHECK(!wr::array_equal(Tensor<int, 1, 2>{1, 2}, a[0]));
  CHECK(!wr::array_equal(wr::slice(a, 2), a[0]));
}

}  // namespace
