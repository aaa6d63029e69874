/// \file
/// The maximum or the average of each window of an NHWC image, for float and int8. An int8 result
/// has its input's quantisation, and is bit for bit TensorFlow Lite's. Needs no scratch.
#pragma once

#include <windrow/kernels/pool/kernel.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// \name The pools as objects
/// Their windows have the output's two outer axes: images and rows.
///@{
using MaxPool2dKernel = detail::PoolKernelObject<detail::Pooling::Max>;
using AveragePool2dKernel = detail::PoolKernelObject<detail::Pooling::Average>;
///@}

/// Writes the largest value in each window of `input`, skipping NaN. Both tensors are NHWC, of
/// float or int8, and lie apart. They may be any views in which channels lie side by side. int8
/// needs its `quantization` only for an activation.
template <TensorLike Input, WritableTensor Output>
Status max_pool_2d(const Input& input, Output&& output, const Pool2dDescriptor& descriptor,
                   Quantization quantization = {}, const Scheduler& scheduler = {}) {
  return detail::run_once<MaxPool2dKernel>(scheduler, input, output, descriptor, quantization);
}

/// Writes the average of each window of `input`, for the same tensors. int8 needs its
/// `quantization` only for an activation or a counted border.
template <TensorLike Input, WritableTensor Output>
Status average_pool_2d(const Input& input, Output&& output, const Pool2dDescriptor& descriptor,
                       Quantization quantization = {}, const Scheduler& scheduler = {}) {
  return detail::run_once<AveragePool2dKernel>(scheduler, input, output, descriptor, quantization);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
