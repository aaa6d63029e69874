/// \file
/// The strided copy moves exactly the elements of its range, and touches nothing else.
#include <doctest/doctest.h>

#include <cstring>
#include <vector>
#include <windrow/kernels/movement/copy.hpp>

#include "support/guarded_buffer.hpp"
#include "support/random_layout.hpp"

namespace {

using namespace windrow;
using test::Placement;

using Copy = void (*)(const detail::Loops<2>&, const Byte*, Byte*, detail::Range) noexcept;

struct Size {
  Index bytes;
  Copy copy;
};

constexpr Size sizes[]{{1, detail::copy_elements<1>},
                       {2, detail::copy_elements<2>},
                       {3, detail::copy_elements<3>},
                       {4, detail::copy_elements<4>},
                       {8, detail::copy_elements<8>}};

/// Copies a range, which is all of the tensor half of the time, and compares the whole target.
bool copies_exactly(test::Random& random, Size size, const Placement& from, const Placement& to) {
  const auto side = random.pick({test::Against::End, test::Against::Start});
  test::GuardedBuffer<Byte> source{from.span * size.bytes, side};
  test::GuardedBuffer<Byte> target{to.span * size.bytes, side};
  random.fill(source);
  const Index count = to.layout.size();
  detail::Range part{0, count};
  if (random.one_in(2)) {
    part.begin = random.between(0, count);
    part.end = random.between(part.begin, count);
  }

  std::vector<Byte> expected = target.to_vector();
  const std::vector<Index> reads = test::offsets_of(from.layout);
  const std::vector<Index> writes = test::offsets_of(to.layout);
  for (Index i = part.begin; i < part.end; ++i)
    std::memcpy(expected.data() + (to.origin + writes.begin()[i]) * size.bytes,
                source.data() + (from.origin + reads.begin()[i]) * size.bytes,
                static_cast<std::size_t>(size.bytes));

  size.copy(detail::merge_axes(from.layout, to.layout), source.data() + from.origin * size.bytes,
            target.data() + to.origin * size.bytes, part);
  return target.to_vector() == expected;
}

Placement plane_of(Index rows, Index length, Index pitch, Index stride) {
  Placement placed{{},
                   stride < 0 ? -stride * (length - 1) : 0,
                   1 + pitch * (rows - 1) + std::abs(stride) * (length - 1)};
  placed.layout.push_back(rows, pitch);
  placed.layout.push_back(length, stride);
  return placed;
}

TEST_CASE("a copy between random layouts matches plain address arithmetic") {
  test::Random random{1};
  for (const Size size : sizes) {
    for (int round = 0; round < 400; ++round) {
      const Shape shape = test::random_shape(random);
      const Placement from = test::random_placement(random, shape);
      INFO(size.bytes, " bytes, round ", round);
      REQUIRE(copies_exactly(random, size, from, test::random_placement(random, shape)));
    }
  }
}

TEST_CASE("every special step is right at every row length") {
  test::Random random{2};
  for (const Size size : sizes) {
    for (const Index stride : {-2, -1, 0, 1, 2, 3, 4, 5}) {
      for (Index length = 1; length < 300; length += length < 70 ? 1 : 37) {
        INFO(size.bytes, " bytes, step ", stride, ", length ", length);
        REQUIRE(copies_exactly(random, size, plane_of(2, length, 5 * length + 1, stride),
                               plane_of(2, length, length + 2, 1)));
      }
    }
  }
}

TEST_CASE("short rows are packed rightly at every length, step and pitch") {
  test::Random random{4};
  for (const Size size : sizes) {
    for (int round = 0; round < 1500; ++round) {
      const Index length = random.between(1, random.one_in(2) ? 5 : 70 / size.bytes);
      const Index rows = random.between(14, 90);
      const auto stride = random.pick<Index>({1, 1, 1, -1, 0, 2, -3});
      const Index pitch = random.between(0, (std::abs(stride) + 1) * length + 3);
      Placement from = plane_of(rows, length, pitch, stride);
      if (random.one_in(2)) {
        from.origin += pitch * (rows - 1);
        from.layout.set_stride(0, -pitch);
      }
      INFO(size.bytes, " bytes, round ", round);
      REQUIRE(copies_exactly(random, size, from, plane_of(rows, length, length, 1)));
    }
  }
}

TEST_CASE("a transposition is right across several strips") {
  test::Random random{3};
  for (const Size size : sizes) {
    for (const Index other : {2, 3, 4, 5, 8, 16, 17, 40}) {
      CHECK(copies_exactly(random, size, plane_of(300, other, 1, 300),
                           plane_of(300, other, other, 1)));
      CHECK(copies_exactly(random, size, plane_of(other, 300, 1, other),
                           plane_of(other, 300, 300, 1)));
    }
  }
}

}  // namespace
