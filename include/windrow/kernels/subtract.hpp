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
  if constexpr (sizeof(T) == 4)
    return Combination<T, Minus>::make(activation);
  else
    return QuantizedSum<T>::make(quantization.a, quantization.b, quantization.out, activation,
                                 form);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes `a - b` to `out`, which must have the shape that they broadcast to. The tensors hold
/// `float` or `int32_t`, which wraps; or, with a `quantization`, `int8_t`, `uint8_t` or `int16_t`.
template <TensorLike A, TensorLike B, WritableTensor Out>
Status subtract(const A& a, const B& b, Out&& out, Activation activation = Activation::None,
                const BinaryQuantization& quantization = {}, const Scheduler& scheduler = {}) {
  using T = ValueOf<Out>;
  static_assert(detail::AllOf<T, A, B> &&
                    detail::OneOf<T, float, std::int32_t, std::int8_t, std::uint8_t, std::int16_t>,
                "subtract takes three tensors of float, int32_t, int8_t, uint8_t or int16_t");
  return detail::apply(
      detail::make_difference<T>(activation, quantization, detail::SumForm::Subtract), scheduler,
      out, a, b);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
