/// \file
/// An input or an output of an execution, as its caller holds it.
#pragma once

#include <windrow/graph/tensor_info.hpp>
#include <windrow/tensor/strided_slice_descriptor.hpp>

namespace windrow {

/// The caller's side of one input or output. It starts out as the model's own.
struct PortDescription {
  TensorInfo info{};                     ///< With the axes in the order of `layout`.
  DataLayout layout = DataLayout::NHWC;  ///< NHWC means the model's own order, whatever the rank.
  void* buffer = nullptr;                ///< Borrowed. An input's is never written.
  std::size_t size = 0;                  ///< Of the buffer, in bytes.
};

/// All the inputs and outputs of an execution.
struct IoDescription {
  std::span<PortDescription> inputs{};
  std::span<PortDescription> outputs{};
};

}  // namespace windrow
