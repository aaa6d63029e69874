/// \file
/// Element-wise products, with NumPy's broadcasting. int8 equals TensorFlow Lite's bit for bit.
#pragma once

#include <windrow/kernels/elementwise/on_steps.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct Times {
  template <typename T>
  static constexpr T of(T a, T b) noexcept {
    return a * b;
  }
};

/// The formula for operands of this many bytes.
template <std::size_t bytes>
struct StepProduct {
  static constexpr bool packs = bytes == 1;

  Multiplier scale;

  static constexpr StepProduct make(const BinaryQuantization& quantization) noexcept {
    const auto& [a, b, out] = quantization;
    Multiplier ratio = float_ratio(a.scale * b.scale, out.scale);
    // From here on every product of bytes but 0 saturates, and none needs holding.
    if (bytes == 1) ratio.exponent = min_of<std::int32_t>(ratio.exponent, 10);
    return {ratio};
  }

  constexpr std::int32_t operator()(std::int32_t a, std::int32_t b) const noexcept {
    return bytes == 1 ? rescale(a * b, scale) : rescale_held(a * b, scale);
  }

  WINDROW_INLINE Ints operator()(Ints a, Ints b) const noexcept {
    return bytes == 1 ? lane_rescale(a * b, scale) : lane_rescale_held(a * b, scale);
  }
};

template <typename T>
constexpr auto make_product(Activation activation,
                            const BinaryQuantization& quantization) noexcept {
  if constexpr (sizeof(T) >= 4)
    return Combination<T, Times>::make(activation);
  else
    return OnSteps<StepProduct<sizeof(T)>, T>::make(activation, quantization);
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
