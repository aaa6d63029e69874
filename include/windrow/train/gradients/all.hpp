/// \file
/// Every gradient that the library has.
#pragma once

#include <windrow/train/gradient_set.hpp>
#include <windrow/train/gradients/arithmetic.hpp>
#include <windrow/train/gradients/layers.hpp>
#include <windrow/train/gradients/pools.hpp>
#include <windrow/train/gradients/shapes.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// The library's gradients, and any of your own, which take precedence.
template <typename... Custom>
inline constexpr const GradientSet& all_gradients =
    gradients<Custom..., gradient::Conv2d, gradient::DepthwiseConv2d, gradient::FullyConnected,
              gradient::AveragePool2d, gradient::MaxPool2d, gradient::Mean, gradient::Add,
              gradient::Sub, gradient::Mul, gradient::Relu, gradient::Relu6, gradient::ReluN1To1,
              gradient::Tanh, gradient::Logistic, gradient::Softmax, gradient::Concatenation,
              gradient::Pad, gradient::Reshape, gradient::Squeeze, gradient::ExpandDims,
              gradient::Transpose, gradient::StridedSlice>;

}  // namespace WINDROW_ISA
}  // namespace windrow
