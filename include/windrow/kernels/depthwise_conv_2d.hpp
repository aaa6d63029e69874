/// \file
/// Depthwise convolution, in float or in TensorFlow Lite's exact int8 arithmetic.
#pragma once

#include <windrow/kernels/convolution/kernel_object.hpp>
#include <windrow/kernels/depthwise/kernel.hpp>

namespace windrow {
namespace detail {
inline namespace WINDROW_ISA {

struct DepthwiseCall : ImageCall<depthwise_layer> {
  template <typename T>
  static constexpr auto methods = depthwise_methods<T, true>;
};

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// `depthwise_conv_2d` as an object, which prepares the weights once. Its window has the output's
/// two outer axes: images and rows.
using DepthwiseConv2dKernel = detail::FilterKernelObject<detail::DepthwiseCall>;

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
/// `c * M + m` comes from input channel `c`. The output and the workspace lie apart from the rest.
/// An input or output that is not dense needs `DepthwiseConv2dKernel::workspace_bytes`. Only int8
/// needs a `workspace` and `quantization`.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
Status depthwise_conv_2d(const Input& input, const Weights& weights, const Bias& bias,
                         Output&& output, const Conv2dDescriptor& descriptor,
                         std::span<Byte> workspace = {},
                         const FilterQuantization& quantization = {},
                         const Scheduler& scheduler = {}) {
  return detail::convolve<detail::DepthwiseCall>(input, weights, bias, output, descriptor,
                                                 workspace, quantization, scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
