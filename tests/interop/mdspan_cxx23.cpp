// Needs a standard library with std::mdspan, so the packaging checks build it, and not Meson.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <array>
#include <mdspan>
#include <type_traits>
#include <windrow/interop/mdspan.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace {

using namespace windrow;

void check_same_elements(const auto& span, const auto& tensor) {
  REQUIRE(tensor.shape() == Shape{Index(span.extent(0)), Index(span.extent(1))});
  for (int i = 0; i < tensor.extent(0); ++i)
    for (int j = 0; j < tensor.extent(1); ++j) CHECK(&span[std::array{i, j}] == &tensor.at(i, j));
}

TEST_CASE("an mdspan of any standard layout becomes an accessor") {
  float storage[64]{};
  using Mixed = std::extents<int, std::dynamic_extent, 4>;
  const std::mdspan<const float, Mixed> rows{storage, 3};
  const std::mdspan<float, Mixed, std::layout_left> columns{storage, 3};
  const std::mdspan padded{storage, std::layout_stride::mapping{Mixed{3}, std::array{20, 2}}};
  static_assert(std::is_same_v<decltype(from_mdspan(rows)),
                               TensorAccessor<const float, Extents<dynamic, 4>>>);
  check_same_elements(rows, from_mdspan(rows));
  check_same_elements(columns, from_mdspan(columns));
  check_same_elements(padded, from_mdspan(padded));
  CHECK(from_mdspan(std::mdspan<float, Mixed>{storage, 0}).size() == 0);
  CHECK(&from_mdspan(std::mdspan<float, std::extents<int>>{storage}).at() == storage);
}

TEST_CASE("a tensor or a view becomes an mdspan") {
  Tensor<int, 4, 6> grid;
  static_assert(
      std::is_same_v<decltype(to_mdspan(grid)), std::mdspan<int, std::extents<Index, 4, 6>>>);
  check_same_elements(to_mdspan(grid), grid);
  check_same_elements(to_mdspan(transpose(grid)), transpose(grid));
  for (const Index rows : {0, 1, 3}) {
    const auto crop = slice(grid, range(1, 1 + rows), range<2>(0, 6));
    check_same_elements(*to_mdspan(crop), crop);
  }
  const auto column = slice(grid, range(0, 4), at<2>, new_axis);
  check_same_elements(*to_mdspan(column), column);
}

TEST_CASE("strides that std::layout_stride forbids are refused") {
  Tensor<int, 4, 5> grid;
  CHECK(to_mdspan(slice(grid, range<-1>(edge, edge))).status().error == Error::NotPositive);
  CHECK(to_mdspan(slice(grid, all, range<2>(0, 5))).status().error == Error::NotAView);
}

}  // namespace
