#include <doctest/doctest.h>

#include <numeric>
#include <type_traits>
#include <vector>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/slice_oracle.hpp"

namespace {

using namespace windrow;
using test::values_of;

/// Each element is its own offset.
constexpr auto grid = [] {
  Tensor<int, 4, 6> tensor;
  std::iota(tensor.begin(), tensor.end(), 0);
  return tensor;
}();

template <typename L>
using View = TensorAccessor<const int, L>;
template <typename Wanted, typename Got>
constexpr bool is(const Got& /*view*/) {
  return std::is_same_v<Got, Wanted>;
}

constexpr View<Extents<dynamic, 6>> rows{grid};
constexpr View<Strided<Extents<4, 6>, Strides<dynamic, 1>>> pitched{grid};
constexpr View<BoundedLayout> any{grid};

// Constants survive, and what the types prove needs no Result.
static_assert(is<View<Strided<Extents<2, 6>, Strides<12, 1>>>>(slice(grid, step<0, 4, 2>)));
static_assert(is<View<Extents<2, 6>>>(slice(grid, step<1, -1>)));
static_assert(is<View<Extents<>>>(slice(grid, at<1>, at<-1>)));
static_assert(is<View<Strided<Extents<dynamic, 6>, Strides<6, -1>>>>(slice(rows, all, reversed)));
static_assert(is<View<Extents<dynamic, 6>>>(slice(grid, range(1, 3))));
static_assert(is<View<Strided<Extents<4, dynamic>, Strides<6, 2>>>>(slice(grid, all,
                                                                          range<2>(1, 5))));
static_assert(is<View<Strided<Extents<4>, Strides<dynamic>>>>(slice(pitched, ellipsis, at<0>)));
static_assert(is<Result<View<Extents<6>>>>(slice(grid, 1)));
static_assert(is<Result<View<Extents<6>>>>(slice(rows, at<1>)));
static_assert(is<View<Extents<3, 8>>>(reshape<-1, 8>(grid)));
static_assert(is<View<Strided<Extents<12>, Strides<2>>>>(reshape<12>(slice(grid, all,
                                                                           step<0, 6, 2>))));
static_assert(is<Result<View<Extents<dynamic, 3>>>>(reshape<-1, 3>(rows)));
static_assert(is<Result<View<Strided<Extents<4, 2, 3>, Strides<dynamic, 3, 1>>>>>(
    reshape<4, -1, 3>(pitched)));
static_assert(is<View<Strided<Extents<2, 4, 6>, Strides<0, 6, 1>>>>(broadcast<2, 4, 6>(grid)));
static_assert(is<Result<View<Strided<Extents<4, 6>, Strides<dynamic, 1>>>>>(broadcast<4, 6>(rows)));
static_assert(is<View<Strided<Extents<6, dynamic>, Strides<1, 6>>>>(transpose(rows)));
static_assert(is<View<Extents<4, 6>>>(transpose<1, 0>(transpose(grid))));

static_assert(transpose(slice(grid, reversed, step<1, edge, 2>)).at(2, 1) == 17);

template <typename A>
auto unwrap(const A& view) {
  if constexpr (TensorLike<A>)
    return view;
  else
    return *view;
}

/// Checks one view of the grid under four layouts that know less and less.
void check_view(const auto& take, const Shape& shape, const std::vector<int>& values) {
  const auto check = [&](const auto& source) {
    const TensorAccessor<const int> view = unwrap(take(source));
    CHECK(view.shape() == shape);
    CHECK(values_of(view) == values);
  };
  check(grid);
  check(rows);
  check(pitched);
  check(any);
}

TEST_CASE("a slice gives NumPy's elements whatever the layout's type knows") {
  check_view([](auto& x) { return slice(x, step<1, edge, 2>, step<-2, 0, -2>); }, {2, 2},
             {10, 8, 22, 20});
  check_view([](auto& x) { return slice(x, ellipsis, at<-1>, new_axis); }, {4, 1}, {5, 11, 17, 23});
  check_view([](auto& x) { return slice(x, -2, range(edge, 99, 4)); }, {2}, {12, 16});
  check_view([](auto& x) { return slice(x, range<-3>(edge, edge), range(4, 5)); }, {2, 1}, {22, 4});
  check_view([](auto& x) { return slice(x, step<7, 9>, reversed); }, {0, 6}, {});
}

TEST_CASE("reshape, broadcast and transpose give NumPy's elements whatever the type knows") {
  check_view([](auto& x) { return reshape<-1, 2>(unwrap(slice(x, at<2>, reversed))); }, {3, 2},
             {17, 16, 15, 14, 13, 12});
  check_view([](auto& x) { return reshape(unwrap(slice(x, all, step<0, 6, 3>)), {-1}); }, {8},
             {0, 3, 6, 9, 12, 15, 18, 21});
  check_view([](auto& x) { return broadcast<2, 3>(unwrap(slice(x, range(1, 3), range(0, 1)))); },
             {2, 3}, {6, 6, 6, 12, 12, 12});
  check_view([](auto& x) { return broadcast(unwrap(slice(x, at<1>, at<1>)), Extents<dynamic>{2}); },
             {2}, {7, 7});
  check_view([](auto& x) { return transpose(unwrap(slice(x, step<0, 2>, step<0, 3>))); }, {3, 2},
             {0, 6, 1, 7, 2, 8});
  check_view([](auto& x) { return transpose<-1, 0>(unwrap(slice(x, step<0, 2>, step<0, 2>))); },
             {2, 2}, {0, 6, 1, 7});
}

TEST_CASE("run-time ranges select what NumPy selects") {
  for (std::int32_t begin = -8; begin <= 8; ++begin)
    for (std::int32_t end = -8; end <= 8; ++end)
      for (const std::int32_t stride : {-7, -2, -1, 1, 3}) {
        const std::vector<Index> wanted = test::walk_range(6, {{begin}, {end}, {stride}}, 0);
        REQUIRE(values_of(*slice(grid, at<0>, range(begin, end, stride))) ==
                std::vector<int>(wanted.begin(), wanted.end()));
      }
}

TEST_CASE("a view that only run-time values make invalid is refused") {
  CHECK(slice(grid, 4).status().error == Error::OutOfRange);
  CHECK(slice(rows, at<-5>).status().error == Error::OutOfRange);
  CHECK(slice(grid, range(0, 4, 0), all).status().error == Error::Zero);
  CHECK(slice(any, all, all, all).status().error == Error::TooLarge);
  CHECK(reshape<-1, 5>(rows).status().error == Error::ElementCountMismatch);
  CHECK(reshape<-1>(slice(pitched, all, step<0, 5>)).status().error == Error::NotAView);
  CHECK(broadcast<3, 6>(rows).status().error == Error::NotBroadcastable);
  CHECK(broadcast(grid, Shape{6}).status().error == Error::RankMismatch);
  CHECK(broadcast(grid, Shape{-2, 4, 6}).status().error == Error::OutOfRange);
  CHECK(transpose<0, 0>(any).status().error == Error::Repeated);
}

TEST_CASE("a view writes through to its source") {
  Tensor<int, 2, 2> tensor;
  transpose(tensor).at(0, 1) = 5;
  slice(tensor, StridedSliceDescriptor{{0, -1}, {1, 2}, {1, 1}})->at(0, 0) = 7;
  CHECK(tensor == Tensor<int, 2, 2>{0, 7, 5, 0});
}

}  // namespace
