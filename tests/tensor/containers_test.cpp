/// \file
/// Views and tensors behave as the standard library's ranges do.
#include <doctest/doctest.h>

#include <algorithm>
#include <ranges>
#include <vector>
#include <windrow/host/owned_tensor.hpp>
#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/tiles.hpp>
#include <windrow/tensor/views.hpp>

#include "support/random_operand.hpp"

namespace {

using namespace windrow;

static_assert(std::ranges::random_access_range<TensorAccessor<float>>);
static_assert(std::ranges::contiguous_range<TensorAccessor<const float, Extents<dynamic, 3>>>);
static_assert(std::ranges::borrowed_range<TensorAccessor<float>> &&
              std::ranges::view<TensorAccessor<float>>);
static_assert(std::ranges::forward_range<Tiles<float>>);

TEST_CASE("iterators visit any layout in row-major order, both ways and by jumps") {
  test::Random random{1};
  for (int round = 0; round < 300; ++round) {
    const test::Operand<int> x{random, test::random_shape(random, 5, 120), false};
    std::vector<int> expected = test::values_of(x.tensor);
    REQUIRE(std::ranges::equal(x.tensor, expected));
    REQUIRE(std::equal(expected.rbegin(), expected.rend(), std::reverse_iterator{x.tensor.end()}));
    std::sort(x.tensor.begin(), x.tensor.end());
    std::sort(expected.begin(), expected.end());
    REQUIRE(test::values_of(x.tensor) == expected);
  }
}

TEST_CASE("[] takes the outermost axis, or a point") {
  static constexpr auto constant = make_tensor<float>({{1, 2, 3}, {4, 5, 6}});
  static_assert(constant == Tensor<float, 2, 3>{1, 2, 3, 4, 5, 6} && constant[1][2] == 6);
  static_assert(std::is_same_v<decltype(constant[0]), TensorAccessor<const float, Extents<3>>>);
  static_assert(make_tensor<int>({{{1}, {2}}, {{3}, {4}}})[{1, 0, 0}] == 3);

  auto x = constant;
  transpose(x)[2][0] = 7;
  const TensorAccessor<float, Extents<dynamic, dynamic, dynamic>> cube{x.data(), 1, 2, 3};
  cube[0][1][0] = 8;
  const TensorAccessor<float> any = x;
  any[{0, 1}] = any[1][1].at();
  CHECK(x == make_tensor<float>({{1, 5, 7}, {8, 5, 6}}));
}

TEST_CASE("a window is a slice, and tiles cover a tensor once") {
  auto x = make_tensor<int>({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  CHECK(test::values_of(*slice(x, Window{{1, 3}, {0, 3, 2}})) == std::vector{4, 6, 7, 9});
  CHECK(slice(x, Window{{0, 4}, {0, 3}}).status().error == Error::OutOfRange);
  CHECK(slice(x, Window{{9, 9}, {0, 3}})->size() == 0);

  std::vector<std::vector<int>> seen;
  for (const auto& tile : *tiles(x, {2, 2})) seen.push_back(test::values_of(tile));
  CHECK(seen == std::vector<std::vector<int>>{{1, 2, 4, 5}, {3, 6}, {7, 8}, {9}});
  CHECK(tiles(x, {2})->window(1) == Window{{2, 3}, {0, 3}});
  CHECK(tiles(x, {2, 0}).status().error == Error::Zero);
  CHECK(tiles(x, {1, 1, 1}).status().error == Error::RankMismatch);
}

TEST_CASE("an OwnedTensor has a run-time shape, and kernels check it") {
  auto x = *OwnedTensor<int>::create({2, 3}, 7);
  auto y = *OwnedTensor<int>::create({3, 2});
  x[{0, 1}] = 1;
  CHECK(copy(x, y).error == Error::NotBroadcastable);
  CHECK(copy(transpose(x), y));
  CHECK(std::ranges::equal(y, std::vector{7, 7, 1, 7, 7, 7}));
  const OwnedTensor<int> moved = std::move(y);
  CHECK((moved[1].at(0) == 1 && moved != x));
  CHECK(OwnedTensor<int>::create({-1}).status().error() == Error::OutOfRange);
}

}  // namespace
