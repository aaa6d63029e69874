/// \file
/// `fill`, `pad` and `concatenate` write what they should, and a refusal writes nothing.
#include <doctest/doctest.h>

#include <windrow/kernels/assemble.hpp>
#include <windrow/tensor/views.hpp>
#include <windrow/tensor/window_iterator.hpp>

#include "support/random_operand.hpp"

namespace {

using namespace windrow;

TEST_CASE("fill writes a view, a container or a run-time slice") {
  Tensor<int, 2, 2> x;
  fill(x, 1);
  fill(slice(x, all, at<1>), 2);
  CHECK(fill(slice(x, 1), x.at(0, 1)));
  CHECK(x == Tensor<int, 2, 2>{1, 2, 2, 2});
  std::vector<int> row(2);
  CHECK(fill(row, 7));
  CHECK(row == std::vector{7, 7});
}

TEST_CASE("pad surrounds a tensor of any layout") {
  test::Random random{1};
  for (int round = 0; round < 200; ++round) {
    const test::Operand<int> input{random, test::random_shape(random, 4, 100), false};
    std::vector<Margin> margins;
    Shape shape;
    for (const Index extent : input.tensor.shape()) {
      margins.push_back({random.between(0, 2), random.between(0, 1)});
      shape.push_back(margins.back().before + extent + margins.back().after);
    }
    const test::Operand<int> output{random, shape, false};
    std::vector<int> expected = output.memory.to_vector();
    for (Coordinates point : Window::over(shape)) {
      int& wanted = expected.begin()[&output.tensor.at(point) - output.memory.data()];
      bool inside = true;
      for (Index axis = 0; axis < shape.rank(); ++axis) {
        point[axis] -= margins.begin()[axis].before;
        inside = inside && point[axis] >= 0 && point[axis] < input.tensor.extent(axis);
      }
      wanted = inside ? input.tensor.at(point) : -7;
    }
    REQUIRE(pad(input.tensor, output.tensor, margins, -7));
    REQUIRE(output.memory.to_vector() == expected);
  }
}

TEST_CASE("pad works around an input that is already in place, and refuses the rest") {
  using Row = Tensor<int, 4>;
  Row row{1, 2, 3, 4};
  const auto middle = slice(row, step<1, 3>);
  CHECK(pad(middle, row, {{2, 0}}).error == Error::Overlap);
  CHECK(pad(middle, row, {{3, -1}}).error == Error::OutOfRange);
  CHECK(pad(middle, row, {{1, 2}}).error == Error::ExtentMismatch);
  CHECK(pad(middle, row, {{1, 1}, {0, 0}}).error == Error::CountMismatch);
  CHECK(row == Row{1, 2, 3, 4});
  CHECK(pad(middle, row, {{1, 1}}));
  CHECK(row == Row{0, 2, 3, 0});
}

TEST_CASE("concatenate joins any number of inputs along an axis") {
  const Tensor<int, 2, 2> a{1, 2, 3, 4};
  const Tensor<int, 2, 1> b{5, 6};
  using Wide = Tensor<int, 2, 5>;
  Wide out;
  CHECK(concatenate(a, b, a, out, 0).slot == 0);
  CHECK(concatenate(a, a, a, out, 1).subject == Subject::Output);
  CHECK(concatenate(a, b, out, 1).subject == Subject::Output);
  CHECK(concatenate(a, b, a, out, 2).error == Error::OutOfRange);
  CHECK(concatenate(a, b, slice(out, all, step<0, 2>), out, 1).error == Error::Overlap);
  CHECK(out == Wide{});
  CHECK(concatenate(a, b, transpose(a), out, -1));
  CHECK(out == Wide{1, 2, 5, 1, 3, 3, 4, 6, 2, 4});
  CHECK(concatenate(slice(out[0], step<0, 1>), std::vector<int>{}, std::vector{9, 8, 7, 6}, out[0],
                    0));
  CHECK(out == Wide{1, 9, 8, 7, 6, 3, 4, 6, 2, 4});
}

}  // namespace
