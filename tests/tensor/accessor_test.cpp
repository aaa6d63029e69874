#include <doctest/doctest.h>

#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>
#include <windrow/tensor/tensor.hpp>

#include "support/random_layout.hpp"

namespace {

using namespace windrow;

using Image = Strided<Extents<dynamic, dynamic, 3>, Strides<dynamic, 3, 1>>;

template <typename L>
constexpr std::size_t words_in = sizeof(TensorAccessor<float, L>) / sizeof(void*);

static_assert(words_in<Extents<>> == 1 && words_in<Extents<64, 40>> == 1);
static_assert(words_in<Strided<Extents<4, 4>, Strides<4, 4>>> == 1);
static_assert(words_in<Extents<dynamic, 40>> == 2 && words_in<Strided<Extents<4, 4>>> == 3);
static_assert(words_in<Image> == 4);
static_assert(sizeof(Tensor<std::int16_t, 3, 5>) == 30);
static_assert(std::is_trivially_copyable_v<TensorAccessor<float, Image>>);

template <typename From, typename To>
constexpr bool converts = std::is_convertible_v<From, To>;
using Fixed = TensorAccessor<float, Extents<2, 3>>;

// A conversion may add const and forget constants, and never the reverse.
static_assert(converts<Fixed, TensorAccessor<const float, Extents<dynamic, 3>>>);
static_assert(converts<Fixed, TensorAccessor<float, Strided<Extents<2, 3>>>>);
static_assert(converts<Fixed, TensorAccessor<float>> && !converts<TensorAccessor<float>, Fixed>);
static_assert(!converts<TensorAccessor<const float, Extents<2, 3>>, Fixed>);
static_assert(!converts<TensorAccessor<float, Extents<3, 2>>, Fixed>);
static_assert(!converts<TensorAccessor<float, Strided<Extents<2, 3>>>, Fixed>);
static_assert(!converts<TensorAccessor<int, Extents<2, 3>>, Fixed>);
static_assert(converts<Tensor<float, 2, 3>&, Fixed> &&
              !converts<const Tensor<float, 2, 3>&, Fixed>);

// Nothing may be laid over a temporary that owns its elements.
static_assert(!converts<Tensor<float, 2, 3>, TensorAccessor<const float>>);
static_assert(!std::is_constructible_v<TensorAccessor<const float>, std::vector<float>, Shape>);
static_assert(std::is_constructible_v<TensorAccessor<const float>, std::span<float>, Shape>);

static_assert(WritableTensor<const Fixed&> && WritableTensor<Tensor<float, 2>&>);
static_assert(!WritableTensor<const Tensor<float, 2>&> && !WritableTensor<Tensor<float, 2>>);
static_assert(!WritableTensor<TensorAccessor<const float>> && !TensorLike<std::vector<float>>);
static_assert(!converts<decltype(DimX), Index>);

constexpr Tensor<int, 2, 3> matrix{1, 2, 3, 4, 5, 6};
static_assert(matrix.at(1, 0) == 4 && *TensorAccessor{matrix}(1, 0) == 2);

TEST_CASE("numbers count axes from the outermost, and letters from the innermost") {
  std::vector<int> storage(2 * 3 * 4 * 5);
  std::iota(storage.begin(), storage.end(), 0);
  const auto check = [&](const auto& tensor) {
    CHECK(tensor.at(1, 2, 0, 4) == 60 + 40 + 4);
    CHECK(tensor.at(Coordinates{1, 2, 0, 4}) == 104);
    CHECK(tensor.get_ptr(4, 0, 2, 1) == &storage[104]);
    CHECK(tensor(4, 1) == &storage[9]);
    CHECK(tensor() == storage.data());
    CHECK(tensor.first_element() == storage.data());
    CHECK((tensor.stride(DimX) == 1 && tensor.stride(DimW) == 60 && tensor.stride(0) == 60));
    CHECK((tensor.extent(DimY) == 4 && tensor.extent(1) == 3 && tensor.size() == 120));
    CHECK(tensor.shape() == Shape{2, 3, 4, 5});
  };
  check(TensorAccessor<int, Extents<2, 3, 4, 5>>{storage});
  check(TensorAccessor<const int, Extents<dynamic, 3, dynamic, 5>>{storage.data(), 2, 4});
  check(TensorAccessor<int, Strided<Extents<2, dynamic, 4, 5>>>{storage, 3});
  check(TensorAccessor{storage, Shape{2, 3, 4, 5}});
}

TEST_CASE("a letter beyond a run-time rank is an axis of extent 1") {
  int storage[4]{};
  const TensorAccessor row{storage, Shape{4}};
  CHECK((row.extent(DimZ) == 1 && row.stride(DimZ) == 0));
  CHECK(row(3, 0, 0, 0) == storage + 3);
}

TEST_CASE("an accessor takes its shape and constness from its storage") {
  float nested[2][3]{{1, 2, 3}, {4, 5, 6}};
  const std::array<float, 4> array{};
  std::vector<float> vector(7);
  static_assert(std::is_same_v<decltype(TensorAccessor{nested}), Fixed>);
  static_assert(
      std::is_same_v<decltype(TensorAccessor{array}), TensorAccessor<const float, Extents<4>>>);
  static_assert(
      std::is_same_v<decltype(TensorAccessor{nested[0]}), TensorAccessor<float, Extents<3>>>);
  CHECK(TensorAccessor{nested}.at(1, 2) == 6);
  CHECK(TensorAccessor{nested, Shape{3, 2}}.at(1, 1) == 4);
  CHECK(TensorAccessor{array, Extents<2, 2>{}}.get_ptr(1, 1) == &array[3]);
  CHECK(TensorAccessor{vector}.extent(0) == 7);
  CHECK(TensorAccessor{std::span{vector}.subspan(2)}.extent(0) == 5);
}

TEST_CASE("a pitch in bytes addresses padded rows") {
  std::vector<std::uint16_t> frame(4 * 20);
  TensorAccessor<std::uint16_t, Image> image{frame.data(), 4, 5};
  CHECK(image.stride(DimZ) == 15);
  REQUIRE(image.set_stride(DimZ, Bytes{40}));
  CHECK(&image.at(3, 4, 2) == &frame[3 * 20 + 14]);
  static_assert(std::is_same_v<decltype(image.set_stride(DimZ, 20)), Ok>);
  image.set_stride(DimZ, -20);
  CHECK(image.stride(0) == -20);
}

TEST_CASE("a refused stride changes nothing") {
  TensorAccessor<std::uint16_t, Image> image{static_cast<std::uint16_t*>(nullptr), 4, 5};
  CHECK(image.set_stride(DimZ, Bytes{41}).error == Error::Misaligned);
  CHECK(image.set_stride(3, 1).error == Error::OutOfRange);
  CHECK(image.set_stride(1, 4).error == Error::Unsupported);
  CHECK(image.set_strides(64, 3, 2).axis == 2);
  CHECK(image.stride(0) == 15);
  CHECK(image.set_strides(Bytes{64}, Bytes{6}, 1));
  CHECK(image.stride(0) == 32);

  TensorAccessor<std::uint16_t> any = image;
  CHECK(any.set_strides(1, 2).error == Error::CountMismatch);
  CHECK(any.set_stride(DimW, 1).error == Error::OutOfRange);
  CHECK(any.set_strides(1, 4, 20));
  CHECK(any.stride(DimX) == 20);
}

TEST_CASE("create refuses a layout that leaves its storage") {
  std::vector<float> storage(11);
  using Any = TensorAccessor<float>;
  const Status status = Any::create(storage, Shape{3, 4}).status();
  CHECK((status.error == Error::TooSmall && status.expected == 48 && status.got == 44));
  CHECK(Any::create(storage, Shape{11}));
  CHECK(Any::create(storage, Shape{0, 99}));
  CHECK(Any::create(storage, Shape{-1, -1}).status().error == Error::OutOfRange);
  CHECK(Any::create(storage, Shape{PTRDIFF_MAX, 4, 4}).status().error == Error::TooLarge);

  using Cube = Extents<dynamic, dynamic, dynamic>;
  const Cube vast{2, PTRDIFF_MAX, PTRDIFF_MAX};
  CHECK(TensorAccessor<float, Cube>::create(storage, vast).status().error == Error::TooLarge);
  CHECK(TensorAccessor<float, Strided<Cube>>::create(storage, vast).status().error ==
        Error::TooLarge);

  using Row = TensorAccessor<float, Strided<Extents<6>>>;
  CHECK(Row::create(storage, {{}, {2}}));
  CHECK(Row::create(storage, {{}, {3}}).status().error == Error::TooSmall);
  CHECK(Row::create(storage, {{}, {-1}}).status().error == Error::OutOfRange);
  CHECK(Row::create(storage, {{}, {PTRDIFF_MAX / 8}}).status().error == Error::TooLarge);
}

TEST_CASE("create recovers constants, or names the one that is wrong") {
  float storage[12]{};
  TensorAccessor any{storage, Shape{2, 3}};
  CHECK(Fixed::create(any)->data() == storage);
  CHECK(TensorAccessor<float, Extents<dynamic, 3>>::create(any)->extent(0) == 2);
  CHECK(TensorAccessor<float, Extents<6>>::create(any).status().error == Error::RankMismatch);
  CHECK(TensorAccessor<float, Extents<2, 4>>::create(any).status().axis == 1);
  REQUIRE(any.set_stride(0, 6));
  CHECK(Fixed::create(any).status().subject == Subject::Stride);
  CHECK(TensorAccessor<float, Strided<Extents<2, 3>>>::create(any)->stride(0) == 6);
}

TEST_CASE("a Tensor starts as zeros and copies by value") {
  Tensor<int, 2, 2> first;
  CHECK(test::values_of(first) == std::vector{0, 0, 0, 0});
  Tensor second = first;
  second.at(1, 0) = 7;
  CHECK(test::values_of(second) == std::vector{0, 0, 7, 0});
  CHECK(first != second);
  CHECK(Tensor<int>{5}.at() == 5);
  const Tensor<int, 0, 3> empty;
  CHECK(empty.begin() == empty.end());
}

}  // namespace
