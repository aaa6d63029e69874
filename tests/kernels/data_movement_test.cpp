#include <doctest/doctest.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>
#include <windrow/kernels/reshape.hpp>
#include <windrow/kernels/strided_slice.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/guarded_buffer.hpp"
#include "support/slice_oracle.hpp"

namespace {

using namespace windrow;
using Pixel = std::array<std::uint8_t, 3>;

/// A tensor of random bytes and random strides that touches a guard page.
template <typename T>
struct Operand {
  Operand(test::Random& random, const Shape& shape)
      : placed{test::random_placement(random, shape)},
        buffer{placed.span, random.pick({test::Against::End, test::Against::Start})},
        tensor{buffer.data() + placed.origin, placed.layout} {
    for (T& element : buffer) {
      const std::uint64_t bits = random.bits();
      std::memcpy(&element, &bits, sizeof(T));
    }
  }

  /// The whole buffer, gaps included, once `from[offsets[i]]` has gone to element `i`.
  std::vector<T> after_copying(const T* from, const std::vector<Index>& offsets) const {
    std::vector<T> wanted = buffer.to_vector();
    const std::vector<Index> targets = test::offsets_of(placed.layout);
    for (std::size_t i = 0; i < targets.size(); ++i)
      wanted[static_cast<std::size_t>(placed.origin + targets[i])] = from[offsets[i]];
    return wanted;
  }

  test::Placement placed;
  test::GuardedBuffer<T> buffer;
  TensorAccessor<T> tensor;
};

/// Last part first, along a random axis.
void run_in_parts(test::Random& random, const auto& kernel) {
  const Index parts = random.between(1, 4);
  const Index axis = random.between(0, kernel.window().rank());
  for (Index part = parts; part-- > 0;) kernel.run(kernel.window().split(axis, part, parts));
}

TEST_CASE_TEMPLATE("a strided slice copies NumPy's elements and nothing else", T, std::uint8_t,
                   std::int16_t, Pixel, std::int32_t, std::int64_t) {
  test::Random random{8};
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    const Operand<T> input{random, test::random_shape(random)};
    const test::SliceCase chosen = test::random_slice(random, input.placed.layout);
    REQUIRE(*StridedSliceKernel::output_shape(input.tensor.shape(), chosen.descriptor) ==
            chosen.shape);
    const Operand<T> output{random, chosen.shape};
    const std::vector<T> wanted = output.after_copying(input.tensor.data(), chosen.offsets);

    StridedSliceKernel kernel;
    REQUIRE(kernel.configure(input.tensor, output.tensor, chosen.descriptor));
    run_in_parts(random, kernel);
    REQUIRE((output.buffer.to_vector() == wanted));
  }
}

TEST_CASE_TEMPLATE("a reshape keeps row-major order between any strides", T, Pixel, std::int32_t) {
  test::Random random{9};
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    const Operand<T> input{random, test::random_shape(random)};
    const Operand<T> output{random, test::random_reshape(random, input.tensor.size())};
    const std::vector<T> wanted =
        output.after_copying(input.tensor.data(), test::offsets_of(input.placed.layout));

    ReshapeKernel kernel;
    REQUIRE(kernel.configure(input.tensor, output.tensor));
    run_in_parts(random, kernel);
    REQUIRE((output.buffer.to_vector() == wanted));
  }
}

TEST_CASE("a copy broadcasts its input") {
  test::Random random{10};
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    const Shape shape = test::random_shape(random);
    const Index dropped = random.between(0, shape.rank() / 2);
    Shape smaller;
    for (Index axis = dropped; axis < shape.rank(); ++axis)
      smaller.push_back(random.one_in(3) ? 1 : shape[axis]);
    const Operand<std::int32_t> input{random, smaller};
    const Operand<std::int32_t> output{random, shape};
    BoundedLayout read;
    for (Index axis = 0; axis < shape.rank(); ++axis) {
      const bool repeats = axis < dropped || smaller[axis - dropped] == 1;
      read.push_back(shape[axis], repeats ? 0 : input.tensor.stride(axis - dropped));
    }
    const auto wanted = output.after_copying(input.tensor.data(), test::offsets_of(read));

    REQUIRE((trial % 2 == 0 ? copy(input.tensor, output.tensor)
                            : copy(input.tensor, output.tensor, Scheduler{})));
    REQUIRE(output.buffer.to_vector() == wanted);
  }
}

TEST_CASE("static tensors take the same calls") {
  using Matrix = Tensor<std::int32_t, 3, 2>;
  const Tensor<std::int32_t, 2, 3> input{1, 2, 3, 4, 5, 6};
  Matrix output;
  static_assert(std::is_same_v<decltype(copy(Tensor<std::int32_t>{9}, output)), Ok>);
  copy(Tensor<std::int32_t>{9}, output);
  CHECK(output == Matrix{9, 9, 9, 9, 9, 9});
  CHECK(copy(transpose(input), output));
  CHECK(output == Matrix{1, 4, 2, 5, 3, 6});
  CHECK(reshape(slice(input, all, reversed), output, {-1, 2}));
  CHECK(output == Matrix{3, 2, 1, 6, 5, 4});
  CHECK(strided_slice(input, slice(output, at<0>), {{1, 2}, {0, 0}, {1, -1}, 0, 0, 0, 0, 1}));
  CHECK(output == Matrix{6, 5, 1, 6, 5, 4});
}

TEST_CASE("in place and interleaved copies work, and partial overlap is refused") {
  using Row = Tensor<std::int32_t, 6>;
  Row row{1, 2, 3, 4, 5, 6};
  CHECK(copy(row, row));
  CHECK(reshape(row, reshape<2, 3>(row)));
  CHECK(copy(slice(row, reversed), row).error == Error::Overlap);
  CHECK(reshape(transpose(reshape<2, 3>(row)), row).error == Error::Overlap);
  CHECK(strided_slice(row, slice(row, step<0, 3>), {{2}, {5}, {1}}).error == Error::Overlap);
  CHECK(row == Row{1, 2, 3, 4, 5, 6});
  CHECK(strided_slice(row, slice(row, step<0, 6, 2>), {{1}, {6}, {2}}));
  CHECK(row == Row{2, 2, 4, 4, 6, 6});
}

TEST_CASE("a wrong output shape is refused, and leaves the kernel with nothing to do") {
  std::int32_t from[6]{1, 2, 3, 4, 5, 6};
  std::int32_t to[6]{};
  const TensorAccessor input{from, Shape{2, 3}};
  const TensorAccessor output{to, Shape{3, 2}};
  CHECK(CopyKernel::validate(input, output).error == Error::NotBroadcastable);
  CHECK(StridedSliceKernel::validate(input, output, {}).error == Error::ExtentMismatch);
  CHECK(StridedSliceKernel::validate(input, output, {{0}, {1}, {0}}).error == Error::Zero);
  CHECK(reshape(input, TensorAccessor{to, Shape{5}}).error == Error::ElementCountMismatch);
  CHECK(reshape(input, output, {-1}).error == Error::RankMismatch);

  ReshapeKernel kernel;
  REQUIRE(kernel.configure(input, output, {3, -1}));
  const Status status = kernel.configure(input, output, {-1, 3});
  CHECK((status.error == Error::ExtentMismatch && status.expected == 2 && status.got == 3));
  kernel.run();
  CHECK(test::values_of(output) == std::vector<std::int32_t>(6));
}

}  // namespace
