/// \file
/// `matmul` against three plain loops, in random layouts and against guard pages.
#include <doctest/doctest.h>

#include <windrow/kernels/matmul.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/random_operand.hpp"

namespace {

using namespace windrow;

template <typename T, typename Out>
void check_products() {
  test::Random random{sizeof(T)};
  for (int round = 0; round < 120; ++round) {
    const bool has_rows = !random.one_in(6);
    const bool has_columns = !random.one_in(6);
    const Index rows = has_rows ? (round == 1 ? 200 : random.between(0, 19)) : 1;
    const Index columns = has_columns ? random.between(0, 70) : 1;
    const Index depth = round % 30 == 0 ? 530 : random.between(0, 20);
    Shape shape;
    if (has_rows) shape.push_back(rows);
    if (has_columns) shape.push_back(columns);
    const bool dense = random.one_in(3);
    test::Operand<T> a{random, has_rows ? Shape{rows, depth} : Shape{depth}, dense};
    test::Operand<T> b{random, has_columns ? Shape{depth, columns} : Shape{depth}, dense};
    test::Operand<Out> out{random, shape, dense};
    // Whole numbers, so that floats are exact in any order.
    for (auto* operand : {&a, &b})
      for (T& value : operand->memory) value = static_cast<T>(static_cast<int>(value));

    std::vector<Out> expected = out.memory.to_vector();
    const std::vector<T> left = test::values_of(a.tensor);
    const std::vector<T> right = test::values_of(b.tensor);
    Index position = 0;
    for (const Index offset : test::offsets_of(out.placed.layout)) {
      Out sum = 0;
      for (Index k = 0; k < depth; ++k)
        sum += left.begin()[position / columns * depth + k] *
               right.begin()[k * columns + position % columns];
      expected.begin()[out.placed.origin + offset] = sum;
      ++position;
    }
    INFO("round ", round);
    REQUIRE(matmul(a.tensor, b.tensor, out.tensor));
    REQUIRE(out.memory.to_vector() == expected);
  }
}

TEST_CASE("matrices and vectors multiply at any strides") {
  check_products<float, float>();
  check_products<std::int8_t, std::int32_t>();
}

TEST_CASE("matmul refuses shapes that do not meet, and overlap") {
  float values[24]{};
  const auto tensor = [&](Index first, const Shape& shape) {
    return TensorAccessor{values + first, shape};
  };
  CHECK(matmul(tensor(0, {2, 3}), tensor(0, {2, 3}), tensor(12, {2, 3})).error ==
        Error::ExtentMismatch);
  CHECK(matmul(tensor(0, {2, 3}), tensor(0, {3, 2}), tensor(12, {4})).subject == Subject::Output);
  CHECK(matmul(tensor(0, {1, 2, 2}), tensor(0, {2, 2}), tensor(12, {2, 2})).error ==
        Error::RankMismatch);
  CHECK(matmul(tensor(0, {2, 2}), tensor(4, {2, 2}), tensor(4, {2, 2})).error == Error::Overlap);
}

}  // namespace
