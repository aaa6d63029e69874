/// \file
/// `add` and `AddKernel` against a naive sum, over random layouts, and what they refuse.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>
#include <windrow/kernels/add.hpp>
#include <windrow/tensor/slice.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/random_operand.hpp"
#include "support/reference_sum.hpp"
#include "wide_integers.hpp"

namespace {

using namespace windrow;
using std::int16_t;
using std::int8_t;
using std::uint8_t;
using test::broadcast_offsets;
using test::broadcastable_to;
using test::Operand;
using test::Random;
using test::random_output_shape;

/// One random case: in one call, or by a kernel in windows that are run last first.
template <typename A, typename B, typename Out, typename Options, typename Oracle>
bool adds_exactly(Random& random, const Options& options, const Oracle& oracle) {
  const Shape shape = random_output_shape(random);
  const bool dense = random.one_in(3);
  const Index smaller = random.between(0, 2);
  Operand<A> a{random, smaller == 0 ? broadcastable_to(random, shape) : shape, dense};
  Operand<B> b{random, smaller == 1 ? broadcastable_to(random, shape) : shape, dense};
  Operand<Out> apart{random, shape, dense};
  const Operand<Out>* out = &apart;
  if constexpr (std::is_same_v<A, Out>)
    if (smaller != 0 && random.one_in(3)) out = &a;

  std::vector<Out> expected = out->memory.to_vector();
  const std::vector<Index> in_a = broadcast_offsets(a.placed.layout, shape);
  const std::vector<Index> in_b = broadcast_offsets(b.placed.layout, shape);
  const std::vector<Index> in_out = test::offsets_of(out->placed.layout);
  for (std::size_t i = 0; i < in_out.size(); ++i)
    expected.begin()[out->placed.origin + in_out[i]] =
        oracle(a.tensor.data()[in_a[i]], b.tensor.data()[in_b[i]]);

  if (shape.rank() == 0 || random.one_in(2)) {
    if (!add(a.tensor, b.tensor, out->tensor, options)) return false;
  } else {
    AddKernel kernel;
    if (!kernel.configure(a.tensor, b.tensor, out->tensor, options)) return false;
    const Index parts = random.between(1, 4);
    for (Index part = parts; part-- > 0;) kernel.run(kernel.window().split(part, parts));
  }
  return out->memory.to_vector() == expected;
}

template <typename Out>
Out naive_sum(Out a, Out b, AddOptions options) {
  using Limits = std::numeric_limits<Out>;
  using Wide = std::conditional_t<Limits::is_integer, test::TwiceLongest, Out>;
  Wide sum = Wide{a} + b;
  if (options.policy == ConvertPolicy::Saturate)
    sum = std::clamp<Wide>(sum, Limits::lowest(), Limits::max());
  sum = static_cast<Out>(sum);
  if (options.activation == Activation::Relu) sum = std::max<Wide>(sum, 0);
  if (options.activation == Activation::Relu6) sum = std::clamp<Wide>(sum, 0, 6);
  if (options.activation == Activation::ReluN1To1) sum = std::clamp<Wide>(sum, -1, 1);
  return static_cast<Out>(sum);
}

template <typename Out, typename A = Out, typename B = Out>
void check_plain_sums() {
  Random random{sizeof(Out) + 10 * sizeof(A)};
  for (int round = 0; round < 500; ++round) {
    const AddOptions options{
        random.pick({ConvertPolicy::Wrap, ConvertPolicy::Saturate}),
        random.one_in(3) ? random.pick({Activation::Relu, Activation::Relu6, Activation::ReluN1To1})
                         : Activation::None};
    CAPTURE(round);
    REQUIRE(adds_exactly<A, B, Out>(random, options,
                                    [&](A a, B b) { return naive_sum<Out>(a, b, options); }));
  }
}

TEST_CASE_TEMPLATE("add gives the naive sum at any strides, broadcast or in place", T, uint8_t,
                   int8_t, int16_t, std::int32_t, test::Longest, float) {
  check_plain_sums<T>();
}

TEST_CASE("add widens bytes to int16") {
  check_plain_sums<int16_t, uint8_t, uint8_t>();
  check_plain_sums<int16_t, int16_t, uint8_t>();
  check_plain_sums<int16_t, uint8_t, int16_t>();
}

TEST_CASE("a quantised add gives TensorFlow Lite's sum at any strides, broadcast or in place") {
  Random random{5};
  const QuantizedAddOptions options{{0.021F, -7}, {0.034F, 20}, {0.047F, 3}};
  const test::ReferenceSum<int8_t, Quantization> reference{options.a, options.b, options.out};
  for (int round = 0; round < 500; ++round) {
    CAPTURE(round);
    REQUIRE(adds_exactly<int8_t, int8_t, int8_t>(random, options, reference));
  }
}

TEST_CASE("NaN passes through an activation, and infinity survives without one") {
  constexpr float huge = std::numeric_limits<float>::max();
  Tensor<float, 37> a;
  Tensor<float, 37> out;
  std::fill(a.begin(), a.end(), std::numeric_limits<float>::quiet_NaN());
  add(a, a, out, Activation::Relu6);
  CHECK(std::all_of(out.begin(), out.end(), [](float sum) { return std::isnan(sum); }));
  std::fill(a.begin(), a.end(), huge);
  add(a, a, out, ConvertPolicy::Saturate);
  CHECK(std::all_of(out.begin(), out.end(), [](float sum) { return sum > huge; }));
}

TEST_CASE("an output that outgrows the caches is right, from a misaligned start to its end") {
  constexpr Index size = (Index{16} << 20) / 8 + 5;
  test::GuardedBuffer<std::int64_t> in{size};
  test::GuardedBuffer<std::int64_t> out{size};
  std::iota(in.begin(), in.end(), 1);
  const TensorAccessor<std::int64_t> terms{in.data(), Shape{size}};
  REQUIRE(add(terms, terms, TensorAccessor<std::int64_t>{out.data(), Shape{size}}).ok());
  CHECK(
      std::equal(in.begin(), in.end(), out.begin(), [](auto x, auto sum) { return sum == 2 * x; }));
}

TEST_CASE("static layouts give a result that may be ignored, and still refuse an overlap") {
  Tensor<float, 4, 20> x;
  Tensor<float, 2, 20> mixed;
  std::iota(x.begin(), x.end(), 0.0F);
  add(slice(x, step<0, 4, 2>), slice(x, step<1, 4, 2>), mixed);
  CHECK(mixed.at(0, 0) == 0 + 20);
  CHECK(mixed.at(1, 19) == 59 + 79);
  static_assert(std::is_same_v<decltype(add(mixed, mixed, mixed)), Ok>);
  CHECK(add(slice(x, step<0, 2>), mixed, slice(x, step<1, 3>)).error == Error::Overlap);
  CHECK(x.at(1, 0) == 20);
}

TEST_CASE("add refuses shapes and memory that do not fit, and writes nothing") {
  std::vector<float> memory(64, 1);
  const auto view = [&](Index offset, const Shape& shape) {
    return TensorAccessor<float>{memory.data() + offset, shape};
  };
  const auto refusal = [&](TensorAccessor<float> a, TensorAccessor<float> b,
                           TensorAccessor<float> out) {
    const Error error = add(a, b, out).error;
    CHECK(AddKernel::validate(a, b, out).error == error);
    return error;
  };
  CHECK(refusal(view(0, {2, 3}), view(8, {2}), view(16, {2, 3})) == Error::NotBroadcastable);
  CHECK(refusal(view(0, {3}), view(8, {3}), view(16, {4})) == Error::ExtentMismatch);
  CHECK(refusal(view(0, {3}), view(8, {3}), view(16, {1, 3})) == Error::RankMismatch);
  CHECK(refusal(view(0, {8}), view(32, {8}), view(7, {8})) == Error::Overlap);
  CHECK(refusal(view(32, {2, 4}), view(0, {4}), view(0, {2, 4})) == Error::Overlap);
  CHECK(refusal(view(0, {-1}), view(8, {-1}), view(16, {-1})) == Error::OutOfRange);
  CHECK(refusal({static_cast<float*>(nullptr), Shape{3}}, view(8, {3}), view(16, {3})) ==
        Error::Unbound);
  const Shape nine{1, 1, 1, 1, 1, 1, 1, 1, 1};
  CHECK(refusal(view(0, nine), view(8, nine), view(16, nine)) == Error::TooLarge);
  CHECK(memory == std::vector<float>(64, 1));
}

TEST_CASE("a kernel whose configuration was refused runs nothing") {
  Tensor<int8_t, 3> x{1, 2, 3};
  AddKernel kernel;
  REQUIRE(kernel.configure(x, x, x).ok());
  CHECK(kernel.configure(x, x, x, QuantizedAddOptions{}).error == Error::NotQuantized);
  kernel.run();
  CHECK(x == Tensor<int8_t, 3>{1, 2, 3});
}

TEST_CASE("a scheduler gets the parts of a large sum, and none of a small one") {
  Index parts = 0;
  auto backwards = [&](Index count, Task task) {
    for (parts = count; count > 0;) task(--count);
  };
  for (const Index size : {100, 300001}) {
    std::vector<float> values(static_cast<std::size_t>(size), 1);
    const TensorAccessor<float> x{values, Shape{size}};
    REQUIRE(add(x, x, x, Scheduler{backwards, 3}).ok());
    CHECK(parts == (size == 100 ? 0 : 3));
    CHECK(std::count(values.begin(), values.end(), 2.0F) == size);
  }
}

}  // namespace
