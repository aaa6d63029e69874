#include <doctest/doctest.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#include <windrow/kernels/kernel.hpp>
#include <windrow/kernels/overlap.hpp>
#include <windrow/tensor/slice.hpp>

#include "support/random_window.hpp"
#include "support/slice_oracle.hpp"

namespace {

using namespace windrow;
using Positions = std::vector<Index>;

/// Records which positions it is asked for.
class Recorder : public detail::Kernel<Recorder> {
 public:
  explicit Recorder(const Shape& shape, Index cost = 1) { set_work(shape, cost); }

  void run_range(detail::Range range) const {
    ++calls;
    for (Index i = range.begin; i < range.end; ++i) positions.push_back(i);
  }

  mutable Positions positions;
  mutable int calls = 0;
};

static_assert(!std::is_copy_constructible_v<Recorder> && !std::is_copy_assignable_v<Recorder>);
static_assert(Recorder::is_parallelisable() && Recorder::border_size() == BorderSize{});

Positions run(const Shape& shape, const Window& window) {
  const Recorder kernel{shape};
  kernel.run(window);
  return kernel.positions;
}

TEST_CASE("a kernel runs exactly the points of a window") {
  test::Random random{6};
  for (int trial = 0; trial < 500; ++trial) {
    CAPTURE(trial);
    const Shape shape = test::random_shape(random, max_rank, 200);
    const Window window = test::random_window(random, shape);
    Positions wanted;
    for (const Coordinates& point : test::points_of(window)) {
      Index& position = wanted.emplace_back();
      for (Index axis = 0; axis < shape.rank(); ++axis)
        position = position * shape[axis] + point[axis];
    }
    REQUIRE(run(shape, window) == wanted);
  }
}

TEST_CASE("a kernel understands a collapsed window, and leaves out points beyond its own") {
  const Window full = Window::over(Shape{2, 2, 3});
  CHECK(run({2, 2, 3}, full.collapse(full)->split(1, 3)) == Positions{4, 5, 6, 7});
  CHECK(run({2, 3}, {{-5, 1}, {-3, 99, 2}}) == Positions{1});
  CHECK(run({2, 3}, {{1, 9}, {PTRDIFF_MIN, PTRDIFF_MAX}, {0, 4}}) == Positions{3, 4, 5});
  CHECK(run({2, 3}, {{0, 2, PTRDIFF_MAX}, {2, 3}}) == Positions{2});
  CHECK(run({2, 3}, {{0, 2, 0}, {0, 3}}).empty());
}

TEST_CASE("contiguous rows run as one range") {
  const Recorder kernel{{1, 8, 4, 3}};
  kernel.run(kernel.window().split(1, 2));
  CHECK((kernel.calls == 1 && kernel.positions.size() == 48));
}

TEST_CASE("a kernel that was moved from does nothing") {
  Recorder first{{2, 3}};
  const Recorder second = std::move(first);
  CHECK(second.window() == Window{{0, 2}, {0, 3}});
  CHECK(first.window().iterations() == 0);  // NOLINT(*-use-after-move)
  first.run();
  first.run(second.window());
  first.run(Scheduler{});
  CHECK(first.calls == 0);
}

TEST_CASE("a scheduler gets all of the work once, and only if there is enough") {
  Index parts = 0;
  auto in_order = [&](Index count, Task task) {
    parts = count;
    for (Index i = 0; i < count; ++i) task(i);
  };
  for (const auto& [size, cost, wanted_parts] :
       {std::tuple{1000, 1, 0}, {2, 1 << 30, 2}, {1001, 1 << 10, 3}, {50'001, 64, 3}}) {
    parts = 0;
    const Recorder kernel{{size}, cost};
    kernel.run(Scheduler{in_order, 3});
    CHECK(parts == wanted_parts);
    CHECK(kernel.positions == test::offsets_of(BoundedLayout{Shape{size}}));
  }
}

std::set<const char*> bytes_of(const auto& tensor) {
  std::set<const char*> bytes;
  for (const Index offset : test::offsets_of(tensor.layout()))
    for (std::size_t i = 0; i < sizeof *tensor.data(); ++i)
      bytes.insert(reinterpret_cast<const char*>(tensor.data() + offset) + i);
  return bytes;
}

TEST_CASE_TEMPLATE("two slices of one array are refused exactly if they partly overlap", T, char,
                   short) {
  test::Random random{7};
  short storage[5 * 7 * 4 + 8]{};
  int interleaved = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    CAPTURE(trial);
    const BoundedLayout whole{Shape{5, 7, 4}};
    const TensorAccessor in_whole{reinterpret_cast<T*>(storage) + random.between(0, 2), whole};
    const auto input = *slice(in_whole, test::random_slice(random, whole).descriptor);
    const auto output =
        *slice(TensorAccessor{storage, whole}, test::random_slice(random, whole).descriptor);

    const auto written = bytes_of(output);
    const bool share =
        std::ranges::any_of(bytes_of(input), [&](auto at) { return written.count(at); });
    const bool in_place = static_cast<void*>(input.data()) == output.data() && sizeof(T) == 2 &&
                          test::offsets_of(input.layout()) == test::offsets_of(output.layout());
    const Status status = detail::check_memory(output, input);
    REQUIRE(status.error == (share && !in_place ? Error::Overlap : Error::None));
    if (!share && detail::addresses_of(input).meets(detail::addresses_of(output))) ++interleaved;
  }
  CHECK(interleaved > 200);
}

TEST_CASE("large interleaved views are told apart") {
  std::vector<char> storage(1001 * 1001);
  const TensorAccessor<char, Extents<1001, 1001>> image{storage};
  const auto apart = [](auto a, auto b) { return detail::check_memory(a, b).ok(); };
  CHECK(apart(slice(image, all, step<0, edge, 2>), slice(image, all, step<1, edge, 2>)));
  CHECK(apart(slice(image, all, step<0, 500>), slice(image, reversed, step<500, edge>)));
  CHECK(apart(slice(image, step<0, edge, 4>), slice(image, step<1, edge, 2>)));
  CHECK(!apart(slice(image, all, step<0, 501>), slice(image, all, step<500, edge>)));
  CHECK(!apart(image, slice(image, reversed)));
  CHECK(apart(image, image));
}

TEST_CASE("unusable memory is refused, and the input is named") {
  float storage[12]{};
  const TensorAccessor<float, Extents<2, 3>> fine{storage};
  const auto with_strides = [&](Index outer, Index inner) {
    return TensorAccessor<float, Strided<Extents<2, 3>>>{storage + 6, {{}, {outer, inner}}};
  };
  CHECK(detail::check_memory(with_strides(1, 2), fine));
  CHECK(detail::check_memory(fine, with_strides(0, 1)));
  CHECK(detail::check_memory(with_strides(0, 1), fine).subject == Subject::Output);
  CHECK(detail::check_memory(with_strides(2, 1), fine).error == Error::Overlap);
  CHECK(detail::check_memory(fine, with_strides(PTRDIFF_MIN, 1)).error == Error::TooLarge);

  const Status status = detail::check_memory(fine, fine, TensorAccessor<float, Extents<2>>{});
  CHECK((status.error == Error::Unbound && status.slot == 1));
  CHECK(detail::check_memory(fine, TensorAccessor<float, Extents<dynamic>>{}));
  CHECK(!detail::check_memory(fine, TensorAccessor<float, Extents<dynamic>>{storage + 6, -1}));
}

}  // namespace
