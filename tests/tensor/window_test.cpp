#include <doctest/doctest.h>

#include <algorithm>
#include <iterator>
#include <type_traits>
#include <vector>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>
#include <windrow/tensor/window_iterator.hpp>
#include <windrow/tensor/window_loop.hpp>

#include "support/random_window.hpp"

namespace {

using namespace windrow;
using test::points_of;
using Points = std::vector<Coordinates>;

using TopHalf = StaticWindow<Window::over(Extents<4, 3>{}).split(0, 2)>;
static_assert(std::is_empty_v<TopHalf> && TopHalf::iterations() == 6);
static_assert(TopHalf::y() == Dimension{0, 2} && TopHalf{}[DimX] == Dimension{0, 3});
static_assert(std::input_iterator<WindowIterator>);

Points visited(const auto& range) {
  Points points;
  for (const Coordinates& point : range) points.push_back(point);
  return points;
}

TEST_CASE("iteration counts round up, and are never negative") {
  CHECK(Dimension{0, 10, 4}.iterations() == 3);
  CHECK(Dimension{5, 2}.iterations() == 0);
  CHECK(Dimension{0, 9, 0}.iterations() == 0);
  CHECK(Window{}.iterations() == 1);
  CHECK(Window{{0, 3}, {1, 8, 2}}.iterations() == 12);
}

TEST_CASE("validate refuses a window that cannot be walked") {
  CHECK(Window{{0, 3}, {4, 2}}.validate());
  CHECK(Window{{0, 3}, {0, 3, 0}}.validate().axis == 1);
  CHECK(Window{{PTRDIFF_MIN, PTRDIFF_MAX}}.validate().error == Error::TooLarge);
  CHECK(Window{{0, PTRDIFF_MAX / 4}, {0, 9}}.validate().error == Error::TooLarge);
  CHECK(Window{{}, {}, {}, {}, {}, {}, {}, {}, {}}.validate().subject == Subject::Rank);
}

TEST_CASE("an iterator visits any run of points in row-major order") {
  test::Random random{3};
  for (int trial = 0; trial < 1000; ++trial) {
    CAPTURE(trial);
    const Window window = test::random_window(random, test::random_shape(random, 5, 200));
    const Points points = points_of(window);
    REQUIRE(visited(window) == points);

    const Index first = random.between(0, std::ssize(points));
    const Index last = random.between(first, std::ssize(points));
    const WindowIterator run{window, first, last};
    const Points wanted(points.begin() + first, points.begin() + last);
    REQUIRE(visited(run) == wanted);

    Points by_rows;
    run.for_each_row([&](Coordinates point, Index count) {
      REQUIRE((by_rows.empty() || point.x() == window.x().start));
      for (Index i = 0; i < count; ++i) {
        by_rows.push_back(point);
        if (point.rank() > 0) point[point.rank() - 1] += window.x().step;
      }
    });
    REQUIRE(by_rows == wanted);
  }
  CHECK(WindowIterator{Window{{0, 4}}, -3, 99}.remaining() == 4);
  CHECK(WindowIterator{Window{{0, 4}}, 3, 1}.remaining() == 0);
  CHECK(visited(TopHalf{}).size() == 6);
}

TEST_CASE("the parts of a split hold each point once") {
  test::Random random{4};
  for (int trial = 0; trial < 500; ++trial) {
    CAPTURE(trial);
    const Window window = test::random_window(random, test::random_shape(random, 4, 60));
    const Index parts = random.between(1, 7);
    const Index axis = random.between(0, 4);
    Points automatic;
    Points chosen;
    for (Index part = -1; part <= parts; ++part) {
      for (const auto& point : points_of(window.split(part, parts))) automatic.push_back(point);
      for (const auto& point : points_of(window.split(axis, part, parts))) chosen.push_back(point);
    }
    REQUIRE(std::ranges::is_permutation(automatic, points_of(window)));
    REQUIRE(std::ranges::is_permutation(chosen, points_of(window)));
  }
}

TEST_CASE("a split is even, and prefers outer axes") {
  const Window line{{0, 20, 2}};
  CHECK(line.split(DimX, 1, 4).x() == Dimension{6, 12, 2});
  CHECK(line.split(DimX, 3, 4).x() == Dimension{16, 20, 2});
  CHECK(Window::over(Shape{1, 3, 225, 224}).split(0, 2) == Window::over(Shape{1, 3, 113, 224}));
  CHECK(Window::over(Shape{4, 64}).split(0, 4) == Window::over(Shape{1, 64}));
  CHECK(Window::over(Shape{1, 3, 1}).split(0, 8).iterations() == 1);
}

TEST_CASE("collapse merges whole inner axes, and refuses others") {
  const Window full = Window::over(Shape{4, 3, 5});
  CHECK(*full.collapse(full) == Window{{0, 60}});
  CHECK(*full.with(0, {1, 3}).collapse(full) == Window{{15, 45}});
  CHECK(*full.with(0, {0, 4, 2}).with(DimY, {1, 2}).collapse(full, 1) ==
        Window{{0, 4, 2}, {5, 10}});
  CHECK(full.with(DimX, {0, 4}).collapse(full).status().axis == 2);
  CHECK(full.with(0, {0, 4, 2}).collapse(full).status().axis == 0);
  CHECK(full.collapse(full, 3).status().error == Error::OutOfRange);
  CHECK(full.collapse(Window{{0, 60}}).status().error == Error::RankMismatch);
}

TEST_CASE("shift moves one axis, and broadcast gives an operand's points") {
  const Window window{{2, 4}, {1, 3}, {0, 8, 2}};
  CHECK(window.shift(DimY, -1) == Window{{2, 4}, {0, 2}, {0, 8, 2}});
  CHECK(window.shift(0, 3) == Window{{5, 7}, {1, 3}, {0, 8, 2}});
  CHECK(window.broadcast({1, 8}) == Window{{0, 1}, {0, 8, 2}});
  CHECK(window.with(0, {2, 2}).broadcast({1, 8}).iterations() == 0);
}

TEST_CASE("a loop pairs the elements of differently laid out tensors") {
  test::Random random{5};
  for (int trial = 0; trial < 500; ++trial) {
    CAPTURE(trial);
    const Shape shape = test::random_shape(random, max_rank, 200);
    const Window window = test::random_window(random, shape);
    const auto a_place = test::random_placement(random, shape);
    const auto b_place = test::random_placement(random, shape);
    std::vector<char> a_storage(static_cast<std::size_t>(a_place.span));
    std::vector<double> b_storage(static_cast<std::size_t>(b_place.span));
    const TensorAccessor a{a_storage.data() + a_place.origin, a_place.layout};
    const TensorAccessor b{b_storage.data() + b_place.origin, b_place.layout};

    Points points;
    bool paired = true;
    const auto body = [&](const Coordinates& point, char& from_a, double& from_b) {
      points.push_back(point);
      paired = paired && &from_a == &a.at(point) && &from_b == &b.at(point);
    };
    REQUIRE(execute_window_loop(window, body, a, b));
    REQUIRE(points == points_of(window));
    REQUIRE(paired);
  }
}

TEST_CASE("a static loop needs no check, and runs in the compiler") {
  constexpr auto sums = [] {
    const Tensor<int, 4, 3> values{1, 2, 3, 4, 5, 6, 7, 8, 9};
    Tensor<int, 3> columns;
    [[maybe_unused]] const Ok proved = execute_window_loop(
        TopHalf{}, [](int value, int& sum) { sum += value; }, values, broadcast<4, 3>(columns));
    return columns;
  }();
  CHECK(sums == Tensor<int, 3>{5, 7, 9});
}

TEST_CASE("a loop refuses a window that leaves a tensor, before any call") {
  Tensor<int, 4, 4> large;
  Tensor<int, 4, 3> small;
  const auto mark = [&](const Window& window) {
    return execute_window_loop(
        window, [](int& a, int& b) { a = b = 1; }, large, small);
  };
  const Status status = mark(Window::over(large));
  CHECK((status.error == Error::OutOfRange && status.slot == 1 && status.axis == 1));
  CHECK(mark({{-1, 2}, {0, 2}}).error == Error::OutOfRange);
  CHECK(mark({{0, 2}}).error == Error::RankMismatch);
  CHECK(mark({{0, 2}, {0, 2, -1}}).error == Error::NotPositive);
  CHECK(large == Tensor<int, 4, 4>{});
  CHECK(mark({{3, 4}, {0, 4, 2}}));
  CHECK(small == Tensor<int, 4, 3>{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1});
}

}  // namespace
