#include <doctest/doctest.h>

#include <cstdint>
#include <type_traits>
#include <vector>
#include <windrow/tensor/layout_algebra.hpp>

#include "support/slice_oracle.hpp"

namespace {

using namespace windrow;

static_assert(std::has_unique_object_representations_v<StridedSliceDescriptor>);

/// If any strides can list `offsets` under `shape`, then those between neighbours of the first
/// element can.
bool strides_can_express(const std::vector<Index>& offsets, const Shape& shape) {
  if (offsets.empty()) return true;
  BoundedLayout guess{shape};
  for (Index axis = 0; axis < shape.rank(); ++axis)
    if (shape[axis] > 1)
      guess.set_stride(axis, offsets[static_cast<std::size_t>(guess.stride(axis))]);
  return test::offsets_of(guess) == offsets;
}

TEST_CASE("as a range, a shape is as long as its rank") {
  const windrow::Shape shape{4, 5};
  CHECK(std::ranges::size(shape) == 2);
}

TEST_CASE("a slice selects what NumPy selects") {
  test::Random random{1};
  for (int trial = 0; trial < 4000; ++trial) {
    CAPTURE(trial);
    const BoundedLayout from = test::random_placement(random, test::random_shape(random)).layout;
    const test::SliceCase wanted = test::random_slice(random, from);
    const auto view = detail::slice_layout(from, wanted.descriptor);
    REQUIRE(view);
    REQUIRE(view->layout.shape() == wanted.shape);
    std::vector<Index> offsets = test::offsets_of(view->layout);
    for (Index& offset : offsets) offset += view->offset;
    REQUIRE(offsets == wanted.offsets);
  }
}

TEST_CASE("a malformed slice is refused with its cause") {
  const auto refusal = [](const StridedSliceDescriptor& slice) {
    const Status status = detail::slice_layout(BoundedLayout{Shape{2, 3}}, slice).status();
    return std::pair{status.error, status.subject};
  };
  CHECK(refusal({{0}, {1}, {0}}) == std::pair{Error::Zero, Subject::Stride});
  CHECK(refusal({{0}, {1, 1}, {1}}) == std::pair{Error::CountMismatch, Subject::End});
  CHECK(refusal({{0}, {1}, {}}) == std::pair{Error::CountMismatch, Subject::Stride});
  CHECK(refusal({{0, 0, 0}, {1, 1, 1}, {1, 1, 1}}) == std::pair{Error::TooLarge, Subject::Begin});
  CHECK(refusal({.begin = {0, 0}, .end = {1, 1}, .stride = {1, 1}, .ellipsis_mask = 3}) ==
        std::pair{Error::Repeated, Subject::Ellipsis});
  for (const std::int32_t index : {2, -3})
    CHECK(refusal({.begin = {index}, .end = {0}, .stride = {1}, .shrink_axis_mask = 1}) ==
          std::pair{Error::OutOfRange, Subject::ShrinkIndex});

  StridedSliceDescriptor new_axes{.new_axis_mask = -1};
  for (Index terms = 1; terms < 40; ++terms) {
    for (IndexList* list : {&new_axes.begin, &new_axes.end, &new_axes.stride}) list->push_back(1);
    CHECK(refusal(new_axes).first == (terms + 2 > max_rank ? Error::TooLarge : Error::None));
  }
}

TEST_CASE("a reshape is a view exactly when some strides can express it") {
  test::Random random{2};
  int views = 0;
  const int trials = 4000;
  for (int trial = 0; trial < trials; ++trial) {
    CAPTURE(trial);
    const BoundedLayout from = test::random_placement(random, test::random_shape(random)).layout;
    const Shape shape = test::random_reshape(random, from.size());
    const auto layout = detail::reshape_layout(from, shape);
    REQUIRE(layout.ok() == strides_can_express(test::offsets_of(from), shape));
    if (!layout) continue;
    ++views;
    REQUIRE(layout->shape() == shape);
    REQUIRE(test::offsets_of(*layout) == test::offsets_of(from));
  }
  CHECK((views > trials / 4 && views < trials * 3 / 4));
}

TEST_CASE("a reshape infers one extent") {
  using detail::resolve_reshape;
  CHECK(*resolve_reshape({24}, {2, -1, 3}) == Shape{2, 4, 3});
  CHECK(*resolve_reshape({1}, {}) == Shape{});
  CHECK(*resolve_reshape({0}, {-1, 3}) == Shape{0, 3});
  CHECK(*resolve_reshape({0}, {0, -1}) == Shape{0, 1});
  CHECK(*resolve_reshape({0, 2, 3, 5}, {0, 2, -1}) == Shape{0, 2, 15});
  CHECK(resolve_reshape({24}, {5, -1}).status().error == Error::ElementCountMismatch);
  CHECK(resolve_reshape({24}, {0, -1}).status().error == Error::ElementCountMismatch);
  CHECK(resolve_reshape({24}, {-1, -1}).status().error == Error::Repeated);
  CHECK(resolve_reshape({24}, {-2, -12}).status().error == Error::OutOfRange);
  CHECK(resolve_reshape({0}, {PTRDIFF_MAX / 4, 16, 0}).status().error == Error::TooLarge);
  CHECK(resolve_reshape({1}, {1, 1, 1, 1, 1, 1, 1, 1, 1}).status().subject == Subject::Rank);
}

TEST_CASE("a transpose takes each axis once") {
  const BoundedLayout from{Shape{2, 1, 3}};
  CHECK(test::offsets_of(*detail::transpose_layout(from, {-1, 0, 1})) ==
        std::vector<Index>{0, 3, 1, 4, 2, 5});
  CHECK(detail::transpose_layout(from, {0, 1}).status().error == Error::CountMismatch);
  CHECK(detail::transpose_layout(from, {0, 1, 3}).status().error == Error::OutOfRange);
  CHECK(detail::transpose_layout(from, {0, 2, -1}).status().error == Error::Repeated);
  CHECK(!detail::transpose_layout(BoundedLayout{Shape{1, 1, 1, 1, 1, 1, 1, 1}},
                                  {0, 1, 2, 3, 4, 5, 6, 7, 8}));
}

}  // namespace
