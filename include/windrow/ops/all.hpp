/// \file
/// Every operator that windrow has.
#pragma once

#include <windrow/ops/add.hpp>
#include <windrow/ops/concatenation.hpp>
#include <windrow/ops/conv_2d.hpp>
#include <windrow/ops/depthwise_conv_2d.hpp>
#include <windrow/ops/dequantize.hpp>
#include <windrow/ops/div.hpp>
#include <windrow/ops/expand_dims.hpp>
#include <windrow/ops/extremes.hpp>
#include <windrow/ops/fully_connected.hpp>
#include <windrow/ops/hard_swish.hpp>
#include <windrow/ops/leaky_relu.hpp>
#include <windrow/ops/logistic.hpp>
#include <windrow/ops/mean.hpp>
#include <windrow/ops/mul.hpp>
#include <windrow/ops/operator_set.hpp>
#include <windrow/ops/pack.hpp>
#include <windrow/ops/pad.hpp>
#include <windrow/ops/pool_2d.hpp>
#include <windrow/ops/quantize.hpp>
#include <windrow/ops/relu.hpp>
#include <windrow/ops/reshape.hpp>
#include <windrow/ops/shape.hpp>
#include <windrow/ops/slice.hpp>
#include <windrow/ops/softmax.hpp>
#include <windrow/ops/sqrt.hpp>
#include <windrow/ops/squeeze.hpp>
#include <windrow/ops/strided_slice.hpp>
#include <windrow/ops/sub.hpp>
#include <windrow/ops/tanh.hpp>
#include <windrow/ops/transpose.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// The user's own operators, if any, and all of windrow's: `all_operators<>`. The user's come
/// first, so one of them can replace a built-in one. Nothing is compiled until this is named.
template <typename... Custom>
inline constexpr OperatorSet all_operators =
    operators<Custom...,  //
              ops::Add, ops::StridedSlice, ops::Reshape, ops::Slice, ops::Transpose, ops::Squeeze,
              ops::ExpandDims, ops::ShapeOf, ops::Concatenation, ops::Pack, ops::Pad, ops::Conv2d,
              ops::DepthwiseConv2d, ops::FullyConnected, ops::AveragePool2d, ops::MaxPool2d,
              ops::Mean, ops::Softmax, ops::Sub, ops::Mul, ops::Div, ops::Sqrt, ops::Maximum,
              ops::Minimum, ops::Relu, ops::Relu6, ops::BoundedRelu, ops::LeakyRelu, ops::Logistic,
              ops::Tanh, ops::HardSwish, ops::Quantize, ops::Dequantize>;

}  // namespace WINDROW_ISA
}  // namespace windrow
