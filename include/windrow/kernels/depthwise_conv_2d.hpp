/// \file
/// Depthwise convolution, in float or in TensorFlow Lite's exact int8 arithmetic.
#pragma once

#include <windrow/kernels/convolution/direct_call.hpp>
#include <windrow/kernels/depthwise/kernel.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// The size of the workspace that `depthwise_conv_2d` needs for elements of type `T`. For float it
/// is 0.
template <typename T>
constexpr Result<std::size_t> depthwise_conv_2d_workspace(const Shape& input, const Shape& weights,
                                                          const Conv2dDescriptor& descriptor,
                                                          Index threads = 1) noexcept {
  return detail::workspace_bytes<T>(detail::depthwise_methods<T, true>,
                                    detail::depthwise_layer(input, weights, descriptor), threads);
}

/// Filters each channel of `input` `[N, H, W, C]` with `M` of the `weights` `[1, KH, KW, C * M]`,
/// adds `bias` `[C * M]` or `no_bias`, and writes `output` `[N, OH, OW, C * M]`, whose channel
/// `c * M + m` comes from input channel `c`. All are dense, and the output and the workspace lie
/// apart from the rest. Only int8 needs a `workspace` and `quantization`.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
Status depthwise_conv_2d(const Input& input, const Weights& weights, const Bias& bias,
                         Output&& output, const Conv2dDescriptor& descriptor,
                         std::span<Byte> workspace = {},
                         const FilterQuantization& quantization = {},
                         const Scheduler& scheduler = {}) {
  return detail::convolve(
      detail::depthwise_methods<ValueOf<Input>, true>,
      detail::depthwise_layer(input.layout().shape(), weights.layout().shape(), descriptor), input,
      weights, bias, output, {descriptor.activation, quantization, false, workspace, scheduler});
}

}  // namespace WINDROW_ISA
}  // namespace windrow
