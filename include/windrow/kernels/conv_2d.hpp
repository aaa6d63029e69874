/// \file
/// Two-dimensional convolution, in float or in TensorFlow Lite's exact int8 arithmetic.
#pragma once

#include <windrow/kernels/convolution/kernel.hpp>
#include <windrow/kernels/convolution/kernel_object.hpp>

namespace windrow {
namespace detail {
inline namespace WINDROW_ISA {

struct Conv2dCall : ImageCall<conv_2d_layer> {
  template <typename T>
  static constexpr auto methods = convolution_methods<T, true>;
};

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// `conv_2d` as an object, which prepares the weights once. Its window has the output's two outer
/// axes: images and rows.
using Conv2dKernel = detail::FilterKernelObject<detail::Conv2dCall>;

/// The size of the workspace that `conv_2d` needs for elements of type `T`.
template <typename T>
constexpr Result<std::size_t> conv_2d_workspace(const Shape& input, const Shape& weights,
                                                const Conv2dDescriptor& descriptor,
                                                Index threads = 1) noexcept {
  return detail::workspace_bytes<T>(detail::convolution_methods<T, true>,
                                    detail::conv_2d_layer(input, weights, descriptor), threads);
}

/// Convolves `input` `[N, H, W, C]` with `weights` `[O, KH, KW, C]`, adds `bias` `[O]` or
/// `no_bias`, and writes `output` `[N, OH, OW, O]`. The output and the workspace lie apart from the
/// rest. An input or output that is not dense needs `Conv2dKernel::workspace_bytes`. Only int8
/// needs `quantization`.
///
/// Each call prepares the weights anew; a kernel object or a model does that once.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
Status conv_2d(const Input& input, const Weights& weights, const Bias& bias, Output&& output,
               const Conv2dDescriptor& descriptor, std::span<Byte> workspace,
               const FilterQuantization& quantization = {}, const Scheduler& scheduler = {}) {
  return detail::convolve<detail::Conv2dCall>(input, weights, bias, output, descriptor, workspace,
                                              quantization, scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
