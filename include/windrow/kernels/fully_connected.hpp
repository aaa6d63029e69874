/// \file
/// The fully connected layer, in float or in TensorFlow Lite's exact int8 arithmetic.
#pragma once

#include <windrow/kernels/convolution/kernel.hpp>
#include <windrow/kernels/convolution/kernel_object.hpp>

namespace windrow {
namespace detail {
inline namespace WINDROW_ISA {

/// Rows are an image one pixel wide.
struct FullyConnectedCall {
  using Descriptor = Activation;
  template <typename T>
  static constexpr auto methods = convolution_methods<T, true>;
  static constexpr auto image_layer = conv_2d_layer;

  static constexpr Result<ConvolutionLayer> layer(const Shape& input, const Shape& weights,
                                                  Activation /*activation*/,
                                                  Index output_rank) noexcept {
    return fully_connected_layer(input, weights, output_rank != 2);
  }

  static constexpr ImageFilter as_image(const Shape& input, const Shape& weights,
                                        Activation /*activation*/) noexcept {
    return {{1, input.size() / weights[1], 1, weights[1]}, {weights[0], 1, 1, weights[1]}, {}};
  }

  static DirectOptions options(Activation activation, const FilterQuantization& quantization,
                               std::span<Byte> workspace) noexcept {
    return {activation, quantization, true, workspace};
  }
};

}  // namespace WINDROW_ISA
}  // namespace detail

inline namespace WINDROW_ISA {

/// `fully_connected` as an object, which prepares the weights once. Its window has an axis of 1,
/// and then the rows.
using FullyConnectedKernel = detail::FilterKernelObject<detail::FullyConnectedCall>;

/// The size of the workspace that `fully_connected` needs for elements of type `T`.
template <typename T>
constexpr Result<std::size_t> fully_connected_workspace(const Shape& input, const Shape& weights,
                                                        Index threads = 1) noexcept {
  return detail::workspace_bytes<T>(detail::convolution_methods<T, true>,
                                    detail::fully_connected_layer(input, weights, false), threads);
}

/// Multiplies `input`, read as rows of `K` elements, with `weights` `[O, K]`, adds `bias` `[O]` or
/// `no_bias`, and writes `output` `[rows, O]`. An output of another rank keeps the input's leading
/// axes. The output and the workspace lie apart from the rest. An input or output that is not dense
/// needs `FullyConnectedKernel::workspace_bytes`. Only int8 needs `quantization`.
template <TensorLike Input, TensorLike Weights, TensorLike Bias, WritableTensor Output>
Status fully_connected(const Input& input, const Weights& weights, const Bias& bias,
                       Output&& output, Activation activation, std::span<Byte> workspace,
                       const FilterQuantization& quantization = {},
                       const Scheduler& scheduler = {}) {
  return detail::convolve<detail::FullyConnectedCall>(input, weights, bias, output, activation,
                                                      workspace, quantization, scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
