/// \file
/// The fully connected layer, in float or in TensorFlow Lite's exact int8 arithmetic.
#pragma once

#include <windrow/kernels/convolution/direct_call.hpp>
#include <windrow/kernels/convolution/kernel.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// The size of the workspace that `fully_connected` needs for elements of type `T`.
template <typename T>
constexpr Result<std::size_t> fully_connected_workspace(const Shape& input, const Shape& weights,
                                                        Index threads = 1) noexcept {
  return detail::workspace_bytes<T>(detail::convolution_methods<T, true>,
                                    detail::fully_connected_layer(input, weights, false), threads);
}

/// Multiplies `input`, read as rows of `K` elements, with `weights` `[O, K]`, adds `bias` `[O]` or
/// `no_bias`, and writes `output` `[rows, O]`. An output of another rank keeps the input's leading
/// axes. All are dense, and the output and the workspace lie apart from the rest. Only int8 needs
/// `quantization`.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
Status fully_connected(const Input& input, const Weights& weights, const Bias& bias,
                       Output&& output, Activation activation, std::span<Byte> workspace,
                       const FilterQuantization& quantization = {},
                       const Scheduler& scheduler = {}) {
  return detail::convolve(
      detail::convolution_methods<ValueOf<Input>, true>,
      detail::fully_connected_layer(input.layout().shape(), weights.layout().shape(),
                                    output.layout().rank() != 2),
      input, weights, bias, output, {activation, quantization, true, workspace, scheduler});
}

}  // namespace WINDROW_ISA
}  // namespace windrow
