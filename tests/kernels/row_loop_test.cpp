/// \file
/// `execute_row_loop` visits each point of a window once, and knows where it is.
#include <doctest/doctest.h>

#include <windrow/kernels/row_loop.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/random_operand.hpp"

namespace {

using namespace windrow;

TEST_CASE("a body of batches updates just the points of a window") {
  test::Random random{1};
  const auto backwards = [](Index count, Task task) {
    while (count-- > 0) task(count);
  };
  for (int round = 0; round < 200; ++round) {
    const Shape shape = round == 0 ? Shape{40, 9000} : test::random_output_shape(random);
    const bool dense = random.one_in(2);
    const test::Operand<std::uint8_t> input{random, shape, dense};
    const test::Operand<std::uint32_t> output{random, shape, dense};
    Window window;
    for (const Index extent : shape)
      window.push_back({random.between(0, extent / 4), extent, random.pick<Index>({1, 1, 1, 3})});

    std::vector<std::uint32_t> expected = output.memory.to_vector();
    for (const Coordinates& point : window)
      expected.begin()[&output.tensor.at(point) - output.memory.data()] +=
          input.tensor.at(point) + static_cast<std::uint32_t>(point.x() + 1000 * point.y());

    const Index step = window.x().step;
    const auto body = [step]<typename B>(const Coordinates& point, auto x, B& total) {
      const B lanes = B::indices() * (point.rank() == 0 ? 0 : step);
      total += cast<std::uint32_t>(x) + lanes + (point.x() + 1000 * point.y());
    };
    INFO("round ", round);
    REQUIRE(execute_row_loop(window, body, input.tensor, output.tensor, Scheduler{backwards, 3}));
    REQUIRE(output.memory.to_vector() == expected);
  }
}

TEST_CASE("a window that leaves a tensor is refused, and so is overlap") {
  Tensor<float, 4> x{1, 2, 3, 4};
  const auto body = [](auto in, auto& out) { out *= in; };
  CHECK(execute_row_loop(Window{{0, 5}}, body, x, x).error == Error::OutOfRange);
  CHECK(execute_row_loop(Window{{0, 4}}, body, slice(x, reversed), x).error == Error::Overlap);
  CHECK(execute_row_loop(Window{{1, 3}}, body, x, x));
  CHECK(x == Tensor<float, 4>{1, 4, 9, 4});
}

}  // namespace
