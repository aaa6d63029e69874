/// \file
/// Every operator that windrow has.
#pragma once

#include <windrow/ops/activation/hard_swish.hpp>
#include <windrow/ops/activation/leaky_relu.hpp>
#include <windrow/ops/activation/logistic.hpp>
#include <windrow/ops/activation/relu.hpp>
#include <windrow/ops/activation/softmax.hpp>
#include <windrow/ops/activation/tanh.hpp>
#include <windrow/ops/arithmetic/add.hpp>
#include <windrow/ops/arithmetic/div.hpp>
#include <windrow/ops/arithmetic/extremes.hpp>
#include <windrow/ops/arithmetic/mul.hpp>
#include <windrow/ops/arithmetic/sqrt.hpp>
#include <windrow/ops/arithmetic/sub.hpp>
#include <windrow/ops/filter/conv_2d.hpp>
#include <windrow/ops/filter/depthwise_conv_2d.hpp>
#include <windrow/ops/filter/fully_connected.hpp>
#include <windrow/ops/operator_set.hpp>
#include <windrow/ops/pool/pool_2d.hpp>
#include <windrow/ops/quantize/dequantize.hpp>
#include <windrow/ops/quantize/quantize.hpp>
#include <windrow/ops/reduce/mean.hpp>
#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/expand_dims.hpp>
#include <windrow/ops/shape/pack.hpp>
#include <windrow/ops/shape/pad.hpp>
#include <windrow/ops/shape/reshape.hpp>
#include <windrow/ops/shape/shape.hpp>
#include <windrow/ops/shape/slice.hpp>
#include <windrow/ops/shape/squeeze.hpp>
#include <windrow/ops/shape/strided_slice.hpp>
#include <windrow/ops/shape/transpose.hpp>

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
