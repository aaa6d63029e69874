/// \file
/// The maximum or the average of each window of an NHWC image, for float and int8. An int8 result
/// has its input's quantisation, and is bit for bit TensorFlow Lite's. Needs no scratch.
#pragma once

#include <windrow/kernels/pool/rows.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// Writes the largest value in each window of `input`, skipping NaN. Both tensors are dense NHWC,
/// of float or int8, and lie apart. int8 needs its `quantization` only for an activation.
template <TensorLike Input, WritableTensor Output>
Status max_pool_2d(const Input& input, Output&& output, const Pool2dDescriptor& descriptor,
                   Quantization quantization = {}, const Scheduler& scheduler = {}) {
  return detail::pool_2d<detail::Pooling::Max>(input, output, descriptor, quantization, scheduler);
}

/// Writes the average of each window of `input`. Both tensors are dense NHWC, of float or int8,
/// and lie apart. int8 needs its `quantization` only for an activation or a counted border.
template <TensorLike Input, WritableTensor Output>
Status average_pool_2d(const Input& input, Output&& output, const Pool2dDescriptor& descriptor,
                       Quantization quantization = {}, const Scheduler& scheduler = {}) {
  return detail::pool_2d<detail::Pooling::Average>(input, output, descriptor, quantization,
                                                   scheduler);
}

}  // namespace WINDROW_ISA
}  // namespace windrow
