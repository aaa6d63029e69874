/// \file
/// Element-wise differences, with the broadcasting and the quantised arithmetic of `add`.
#pragma once

#include <windrow/kernels/elementwise/combination.hpp>
#include <windrow/kernels/elementwise/quantized_sum.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

struct Minus {
  template <typename T>
  static constexpr T of(T a, T b) noexcept {
    return a - b;
  }
};

template <typename T>
constexpr auto make_difference(Activation activation, const BinaryQuantization& quantization,
                               SumForm form) noexcept {
  if constexpr (sizeof(T) >= 4)
    return Combination<T, Minus>::make(activation);
  else
    return QuantizedSum<T>::make(quantization.a, quantization.b, quantization.out, activation,
                                 form);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `a - b` to `out`, which must have the shape that they broadcast to. The tensors hold any
/// one type of number.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status subtract(const A& a, const B& b, Out&& out, AddOptions options = {},
                const Scheduler& scheduler = {}) {
  static_assert(detail::SameNumbers<A, B, Out>, "subtract takes three tensors of one numeric type");
  return detail::apply(detail::Plain<'-', ValueOf<Out>>::make(options), scheduler, out, a, b);
}

/// The same, with the default options.
template <TensorLike A, TensorLike B, WritableTensor Out, std::convertible_to<Scheduler> Threads>
Status subtract(const A& a, const B& b, Out&& out, Threads&& scheduler) {
  return subtract(a, b, out, AddOptions{}, scheduler);
}

/// The same for quantised `int8_t`, `uint8_t` or `int16_t`. For `float` and `int32_t` the
/// quantisation is ignored.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status subtract(const A& a, const B& b, Out&& out, Activation activation,
                const BinaryQuantization& quantization, const Scheduler& scheduler = {}) {
  using T = ValueOf<Out>;
  static_assert(detail::AllOf<T, A, B> &&
                    detail::OneOf<T, float, std::int32_t, std::int8_t, std::uint8_t, std::int16_t>,
                "with a quantisation, subtract takes three tensors of float, int32_t, int8_t, "
                "uint8_t or int16_t");
  return detail::apply(
      detail::make_difference<T>(activation, quantization, detail::SumForm::Subtract), scheduler,
      out, a, b);
}

WINDROW_ACCEPT_CONTAINERS_AND_NUMBERS(subtract)

}  // namespace WINDROW_ISA
}  // namespace windrow
