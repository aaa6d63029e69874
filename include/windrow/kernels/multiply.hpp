/// \file
/// Element-wise products, with NumPy's broadcasting. int8 equals TensorFlow Lite's bit for bit.
#pragma once

#include <windrow/kernels/elementwise/combination.hpp>
#include <windrow/kernels/elementwise/scale_ratios.hpp>
#include <windrow/simd/conversions.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct Times {
  template <typename T>
  static constexpr T of(T a, T b) noexcept {
    return a * b;
  }
};

struct QuantizedProduct {
  using Lhs = std::int8_t;
  using Rhs = std::int8_t;
  using Out = std::int8_t;

  Multiplier scale;
  std::int32_t a_zero;
  std::int32_t b_zero;
  std::int32_t out_zero;
  Bounds<std::int32_t> bounds;

  static constexpr Result<QuantizedProduct> make(Activation activation,
                                                 const BinaryQuantization& quantization) noexcept {
    WINDROW_TRY(check_quantizations<Out>(quantization));
    const auto [a, b, out] = quantization;
    Multiplier scale = float_ratio(a.scale * b.scale, out.scale);
    // From here on every product but 0 saturates; much further, and shifting it would overflow.
    scale.exponent = min_of<std::int32_t>(scale.exponent, 10);
    return QuantizedProduct{scale, a.zero_point, b.zero_point, out.zero_point,
                            quantized_bounds<Out>(activation, out)};
  }

  constexpr Out operator()(Lhs a, Rhs b) const noexcept {
    const std::int32_t stored = rescale((a - a_zero) * (b - b_zero), scale) + out_zero;
    return static_cast<Out>(clamp(stored, bounds.low, bounds.high));
  }

  static constexpr Index block = packed_parts<Out> * lanes<std::int32_t>;

  WINDROW_INLINE void run_block(const Lhs* a, const Rhs* b, Out* out) const noexcept {
    store_packed(
        out, [&](Index at) __attribute__((always_inline)) {
          const Ints product =
              (load_widened(a + at) - splat(a_zero)) * (load_widened(b + at) - splat(b_zero));
          return lane_clamp(lane_rescale(product, scale) + splat(out_zero), splat(bounds.low),
                            splat(bounds.high));
        });
  }
};

template <typename T>
constexpr auto make_product(Activation activation,
                            const BinaryQuantization& quantization) noexcept {
  if constexpr (sizeof(T) == 4)
    return Combination<T, Times>::make(activation);
  else
    return QuantizedProduct::make(activation, quantization);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `a * b` to `out`, which must have the shape that they broadcast to. The tensors hold any
/// one type of number.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status multiply(const A& a, const B& b, Out&& out, AddOptions options = {},
                const Scheduler& scheduler = {}) {
  static_assert(detail::SameNumbers<A, B, Out>, "multiply takes three tensors of one numeric type");
  return detail::apply(detail::Plain<'*', ValueOf<Out>>::make(options), scheduler, out, a, b);
}

/// The same, with the default options.
template <TensorLike A, TensorLike B, WritableTensor Out, std::convertible_to<Scheduler> Threads>
Status multiply(const A& a, const B& b, Out&& out, Threads&& scheduler) {
  return multiply(a, b, out, AddOptions{}, scheduler);
}

/// The same for quantised `int8_t`. For `float` and `int32_t` the quantisation is ignored.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status multiply(const A& a, const B& b, Out&& out, Activation activation,
                const BinaryQuantization& quantization, const Scheduler& scheduler = {}) {
  using T = ValueOf<Out>;
  static_assert(
      detail::AllOf<T, A, B> && detail::OneOf<T, float, std::int32_t, std::int8_t>,
      "with a quantisation, multiply takes three tensors of float, of int32_t or of int8_t");
  return detail::apply(detail::make_product<T>(activation, quantization), scheduler, out, a, b);
}

WINDROW_ACCEPT_CONTAINERS_AND_NUMBERS(multiply)

}  // namespace WINDROW_ISA
}  // namespace windrow
