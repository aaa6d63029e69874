/// \file
/// Two-dimensional convolution, in float or in TensorFlow Lite's exact int8 arithmetic.
#pragma once

#include <windrow/kernels/convolution/direct_call.hpp>
#include <windrow/kernels/convolution/kernel.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// The size of the workspace that `conv_2d` needs for elements of type `T`.
template <typename T>
constexpr Result<std::size_t> conv_2d_workspace(const Shape& input, const Shape& weights,
                                                const Conv2dDescriptor& descriptor,
                                                Index threads = 1) noexcept {
  return detail::workspace_bytes<T>(detail::convolution_methods<T, true>,
                                    detail::conv_2d_layer(input, weights, descriptor), threads);
}

/// Convolves `input` `[N, H, W, C]` with `weights` `[O, KH, KW, C]`, adds `bias` `[O]` or
/// `no_bias`, and writes `output` `[N, OH, OW, O]`. All are dense, and the output and the workspace
/// lie apart from the rest. Only int8 needs `quantization`.
///
/// Each call prepares the weights anew; a model does that once.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
Status conv_2d(const Input& input, const Weights& weights, const Bias& bias, Output&& output,
               const Conv2dDescriptor& descriptor, std::span<Byte> workspace,
               const FilterQuantization& quantization = {}, const Scheduler& scheduler = {}) {
  return detail::convolve(
      detail::convolution_methods<ValueOf<Input>, true>,
      detail::conv_2d_layer(input.layout().shape(), weights.layout().shape(), descriptor), input,
      weights, bias, output, {descriptor.activation, quantization, false, workspace, scheduler});
}

}  // namespace WINDROW_ISA
}  // namespace windrow
