/// \file
/// What is known at compile time takes no room. Microsoft's ABI has its own rules for that.
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

namespace {

using namespace windrow;

template <typename L>
constexpr std::size_t words_in = sizeof(TensorAccessor<float, L>) / sizeof(void*);

static_assert(StaticLayout<Extents<3, 3>> && !StaticLayout<Extents<dynamic, 3>>);
static_assert(words_in<Extents<>> == 1);
static_assert(words_in<Extents<3, 3>> == 1);
static_assert(words_in<Strided<Extents<2, 3>, Strides<8, 2>>> == 1);
static_assert(words_in<Strided<Extents<2, 1>, Strides<2, 1>>> == 1);
static_assert(words_in<Extents<dynamic, 3>> == 2);
static_assert(words_in<Strided<Extents<dynamic, 3>, Strides<dynamic, 1>>> == 3);
static_assert(sizeof(slice(std::declval<Tensor<float, 4, 4>&>(), all, step<1, 3>)) ==
              sizeof(void*));
static_assert(sizeof(Tensor<std::int16_t, 3, 5>) == 30);

constexpr Tensor<int, 2, 3> numbers{1, 2, 3, 4, 5, 6};
static_assert(slice(numbers, all, step<1, 3>)[1][0] == 5);

}  // namespace
