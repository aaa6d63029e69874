/// \file
/// Every operator that windrow has.
#pragma once

#include <windrow/ops/activation/all.hpp>
#include <windrow/ops/arithmetic/all.hpp>
#include <windrow/ops/control/all.hpp>
#include <windrow/ops/detection/all.hpp>
#include <windrow/ops/filter/all.hpp>
#include <windrow/ops/gather/all.hpp>
#include <windrow/ops/logic/all.hpp>
#include <windrow/ops/operator_set.hpp>
#include <windrow/ops/pool/all.hpp>
#include <windrow/ops/quantize/all.hpp>
#include <windrow/ops/recurrent/all.hpp>
#include <windrow/ops/reduce/all.hpp>
#include <windrow/ops/resize/all.hpp>
#include <windrow/ops/shape/all.hpp>
#include <windrow/ops/signal/all.hpp>
#include <windrow/ops/state/all.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

template <template <typename...> typename List, typename... Custom>
using WithAllOperators =
    List<Custom...,  //
         ops::Add, ops::StridedSlice, ops::Reshape, ops::Slice, ops::Transpose, ops::Squeeze,
         ops::ExpandDims, ops::ShapeOf, ops::Concatenation, ops::Pack, ops::Pad, ops::Conv2d,
         ops::DepthwiseConv2d, ops::FullyConnected, ops::TransposeConv, ops::BatchMatmul,
         ops::Densify, ops::AveragePool2d, ops::MaxPool2d, ops::L2Pool2d, ops::Mean, ops::Softmax,
         ops::Sub, ops::Mul, ops::Div, ops::Sqrt, ops::Maximum, ops::Minimum, ops::Relu, ops::Relu6,
         ops::BoundedRelu, ops::LeakyRelu, ops::Logistic, ops::Tanh, ops::HardSwish, ops::Quantize,
         ops::Dequantize, ops::Equal, ops::NotEqual, ops::Less, ops::LessEqual, ops::Greater,
         ops::GreaterEqual, ops::LogicalAnd, ops::LogicalOr, ops::LogicalNot, ops::Select,
         ops::SelectV2, ops::Cast, ops::FloorDiv, ops::FloorMod, ops::Abs, ops::Neg, ops::Sign,
         ops::Square, ops::SquaredDifference, ops::Pow, ops::AddN, ops::Floor, ops::Ceil,
         ops::Round, ops::Sin, ops::Cos, ops::Exp, ops::Log, ops::Rsqrt, ops::ReluN1To1,
         ops::Relu0To1, ops::Prelu, ops::Elu, ops::Gelu, ops::LogSoftmax, ops::L2Normalization,
         ops::ReduceSum, ops::ReduceProd, ops::ReduceMax, ops::ReduceMin, ops::ReduceAny,
         ops::ReduceAll, ops::ArgMax, ops::ArgMin, ops::Cumsum, ops::TopkV2,  //
         ops::Split, ops::SplitV, ops::Unpack, ops::Reverse, ops::Tile, ops::BroadcastTo,
         ops::BroadcastArgs, ops::Fill, ops::ZerosLike, ops::RangeOf, ops::RankOf, ops::PadV2,
         ops::MirrorPad, ops::SpaceToDepth, ops::DepthToSpace, ops::SpaceToBatch, ops::BatchToSpace,
         ops::Gather, ops::GatherNd, ops::EmbeddingLookup, ops::OneHot, ops::DynamicUpdateSlice,
         ops::ResizeBilinear, ops::ResizeNearest, ops::Rfft2d, ops::ComplexAbs, ops::Real,
         ops::Imag, ops::SignalWindow, ops::SignalFftAutoScale, ops::SignalRfft, ops::SignalEnergy,
         ops::SignalFilterBank, ops::SignalFilterBankSquareRoot, ops::SignalSpectralSubtraction,
         ops::SignalPcan, ops::SignalFilterBankLog, ops::DetectionPostProcess,  //
         ops::VarHandle, ops::ReadVariable, ops::AssignVariable, ops::CallOnce, ops::If, ops::While,
         ops::UnidirectionalSequenceLstm, ops::Svdf>;

template <typename... Ops>
struct SetOf {
  static constexpr const OperatorSet& set = operators<Ops...>;
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// The user's own operators, if any, and all of windrow's: `all_operators<>`. The user's come
/// first, so one of them can replace a built-in one. Nothing is compiled until this is named.
template <typename... Custom>
inline constexpr OperatorSet all_operators =
    detail::WithAllOperators<detail::SetOf, Custom...>::set;

}  // namespace WINDROW_ISA
}  // namespace windrow
