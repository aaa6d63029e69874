/// \file
/// The arithmetic kernels take every built-in number, either policy, numbers and containers.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <vector>
#include <windrow/kernels/add.hpp>
#include <windrow/kernels/divide.hpp>
#include <windrow/kernels/extremes.hpp>
#include <windrow/kernels/multiply.hpp>
#include <windrow/kernels/subtract.hpp>
#include <windrow/tensor/views.hpp>

#include "support/random.hpp"
#include "wide_integers.hpp"

namespace {

using namespace windrow;
using Wide = test::TwiceLongest;

template <typename T>
void check_policies(const auto& kernel, const auto& exact) {
  using Limits = std::numeric_limits<T>;
  test::Random random{sizeof(T)};
  std::vector<T> a(701), b(701), wrapped(701), saturated(701);
  for (auto* values : {&a, &b})
    for (T& value : *values)
      value = random.one_in(2) ? random.value<T>()
                               : random.pick<T>({Limits::lowest(), Limits::max(), 0, 2, T(-1)});
  REQUIRE(kernel(a, b, wrapped, ConvertPolicy::Wrap));
  REQUIRE(kernel(a, b, saturated, ConvertPolicy::Saturate));
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Wide result = exact(Wide{a[i]}, Wide{b[i]});
    if (wrapped[i] != static_cast<T>(result) ||
        saturated[i] != std::clamp<Wide>(result, Limits::lowest(), Limits::max()))
      FAIL("wrong for ", +a[i], " and ", +b[i]);
  }
}

TEST_CASE("integers wrap or saturate") {
  const auto sum = [](auto&&... all) { return add(all...); };
  const auto difference = [](auto&&... all) { return subtract(all...); };
  const auto product = [](auto&&... all) { return multiply(all...); };
  const auto quotient = [](auto&&... all) { return divide(all...); };
  check_policies<std::uint16_t>(sum, std::plus{});
  check_policies<char>(sum, std::plus{});
  check_policies<std::uint8_t>(difference, std::minus{});
  check_policies<test::Longest>(difference, std::minus{});
  check_policies<std::int8_t>(product, std::multiplies{});
  check_policies<test::Longest>(product, std::multiplies{});
  check_policies<std::int32_t>(quotient, [](Wide x, Wide y) { return y == 0 ? 0 : x / y; });
}

TEST_CASE("either input may be a number, if the elements can hold it") {
  using Reals = Tensor<double, 3>;
  Reals x{1, 2, 4};
  static_assert(std::is_same_v<decltype(add(x, 1.0F, x)), Ok>);
  add(x, 1.0F, x);
  CHECK(subtract(4, x, x, Activation::Relu));
  CHECK(maximum(x, 0.5, x));
  CHECK(x == Reals{2, 1, 0.5});

  std::uint8_t bytes[]{5, 200};
  CHECK(subtract(bytes, 10, bytes, ConvertPolicy::Saturate));
  const Status status = subtract(bytes, -10, bytes, ConvertPolicy::Saturate);
  CHECK((status.error == Error::OutOfRange && status.slot == 1 && status.got == -10));
  CHECK((bytes[0] == 0 && bytes[1] == 190));
}

TEST_CASE("a kernel takes the Result of a slice, and passes its refusal on") {
  using Reals = Tensor<double, 2, 2>;
  Reals x{1, 2, 3, 4};
  const std::array<double, 2> offsets{10, 20};
  CHECK(subtract(offsets, slice(x, 2), slice(x, 0), Scheduler{}).error == Error::OutOfRange);
  CHECK(subtract(offsets, slice(x, 1), slice(x, 0), Scheduler{}));
  CHECK(x == Reals{7, 16, 3, 4});
}

}  // namespace
