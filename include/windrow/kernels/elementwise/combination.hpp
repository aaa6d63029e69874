/// \file
/// Makes an operator for the element-wise engine from one expression over two plain numbers.
#pragma once

#include <windrow/kernels/elementwise/apply.hpp>
#include <windrow/kernels/elementwise/plain.hpp>

namespace windrow {

/// What the quantised tensors of a binary kernel stand for.
struct BinaryQuantization {
  Quantization a{};
  Quantization b{};
  Quantization out{};
};

namespace detail {

inline namespace WINDROW_ISA {

/// `Expression::of(a, b)`, which takes numbers and vectors alike, then a fused activation.
/// `T` is `float`, or `int32_t` or `int64_t`, which wrap.
template <typename T, typename Expression>
struct Combination {
  using Lhs = T;
  using Rhs = T;
  using Out = T;

  Bounds<T> bounds;
  IntegerOfSize<sizeof(T)> clamps;

  static constexpr Combination make(Activation activation) noexcept {
    return {bounds_of<T>(activation), activation != Activation::None};
  }

  constexpr T operator()(T a, T b) const noexcept {
    using Modular = std::conditional_t<std::is_integral_v<T>, IntegerLike<sizeof(T), unsigned>, T>;
    const auto result =
        static_cast<T>(Expression::of(static_cast<Modular>(a), static_cast<Modular>(b)));
    return clamps ? clamp(result, bounds.low, bounds.high) : result;
  }

  /// Models use integers for arithmetic on shapes, which does not repay the code of a vector loop.
  static constexpr Index block = std::is_floating_point_v<T> ? lanes<float> : 0;
  static constexpr Index unroll = 4;

  WINDROW_INLINE void run_block(const T* a, const T* b, T* out) const noexcept {
    const Vector<T> result = Expression::of(load_vector(a), load_vector(b));
    store_vector(out, clamps ? lane_clamp(result, splat(bounds.low), splat(bounds.high)) : result);
  }
};

}  // namespace WINDROW_ISA
}  // namespace detail
}  // namespace windrow
