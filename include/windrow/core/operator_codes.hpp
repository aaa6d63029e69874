/// \file
/// The operator codes of the three formats. They are enums so that a compiler can print the name
/// of an operator that a `StaticModel` refuses.
#pragma once

#include <cstdint>

namespace windrow {

// clang-format off

/// The builtin operators of .tflite, and the negative ones that .circle adds. Most are not
/// supported; they are here to be named.
enum class Builtin : std::int32_t {
  Attention = -9, RunModel, Rope, RmsNorm, Gru, BcqGather, BcqFullyConnected, InstanceNorm,
  None = -1, Add = 0,
  AveragePool2D, Concatenation, Conv2D, DepthwiseConv2D, DepthToSpace, Dequantize,
  EmbeddingLookup, Floor, FullyConnected, HashtableLookup, L2Normalization, L2Pool2D,
  LocalResponseNormalization, Logistic, LshProjection, Lstm, MaxPool2D, Mul, Relu, ReluN1To1,
  Relu6, Reshape, ResizeBilinear, Rnn, Softmax, SpaceToDepth, Svdf, Tanh, ConcatEmbeddings,
  SkipGram, Call, Custom, EmbeddingLookupSparse, Pad, UnidirectionalSequenceRnn, Gather,
  BatchToSpaceNd, SpaceToBatchNd, Transpose, Mean, Sub, Div, Squeeze, UnidirectionalSequenceLstm,
  StridedSlice, BidirectionalSequenceRnn, Exp, TopkV2, Split, LogSoftmax, Delegate,
  BidirectionalSequenceLstm, Cast, Prelu, Maximum, ArgMax, Minimum, Less, Neg, Padv2, Greater,
  GreaterEqual, LessEqual, Select, Slice, Sin, TransposeConv, SparseToDense, Tile, ExpandDims,
  Equal, NotEqual, Log, Sum, Sqrt, Rsqrt, Shape, Pow, ArgMin, FakeQuant, ReduceProd, ReduceMax,
  Pack, LogicalOr, OneHot, LogicalAnd, LogicalNot, Unpack, ReduceMin, FloorDiv, ReduceAny, Square,
  ZerosLike, Fill, FloorMod, Range, ResizeNearestNeighbor, LeakyRelu, SquaredDifference,
  MirrorPad, Abs, SplitV, Unique, Ceil, ReverseV2, AddN, GatherNd, Cos, Where, Rank, Elu,
  ReverseSequence, MatrixDiag, Quantize, MatrixSetDiag, Round, HardSwish, If, While,
  NonMaxSuppressionV4, NonMaxSuppressionV5, ScatterNd, SelectV2, Densify, SegmentSum, BatchMatmul,
  PlaceholderForGreaterOpCodes, Cumsum, CallOnce, BroadcastTo, Rfft2d, Conv3D, Imag, Real,
  ComplexAbs, Hashtable, HashtableFind, HashtableImport, HashtableSize, ReduceAll,
  Conv3DTranspose, VarHandle, ReadVariable, AssignVariable, BroadcastArgs, RandomStandardNormal,
  Bucketize, RandomUniform, Multinomial, Gelu, DynamicUpdateSlice, Relu0To1, UnsortedSegmentProd,
  UnsortedSegmentMax, UnsortedSegmentSum, Atan2, UnsortedSegmentMin, Sign, Bitcast, BitwiseXor,
  RightShift, StablehloLogistic, StablehloAdd, StablehloDivide, StablehloMultiply,
  StablehloMaximum, StablehloReshape, StablehloClamp, StablehloConcatenate,
  StablehloBroadcastInDim, StablehloConvolution, StablehloSlice, StablehloCustomCall,
  StablehloReduce, StablehloAbs, StablehloAnd, StablehloCosine, StablehloExponential,
  StablehloFloor, StablehloLog, StablehloMinimum, StablehloNegate, StablehloOr, StablehloPower,
  StablehloRemainder, StablehloRsqrt, StablehloSelect, StablehloSubtract, StablehloTanh,
  StablehloScatter, StablehloCompare, StablehloConvert, StablehloDynamicSlice,
  StablehloDynamicUpdateSlice, StablehloPad, StablehloIota, StablehloDotGeneral,
  StablehloReduceWindow, StablehloSort, StablehloWhile, StablehloGather, StablehloTranspose,
  Dilate, StablehloRngBitGenerator, ReduceWindow, StablehloComposite, StablehloShiftLeft,
  StablehloCbrt, StablehloCase
};

/// The layers of .armnn, by union tag. A layer whose descriptor picks the function (Activation,
/// Comparison and others) goes by that function, which has a code from 128 if it has no tag.
enum class ArmnnLayer : std::int32_t {
  None, Activation, Addition, BatchToSpaceNd, BatchNormalization, Constant, Convolution2d,
  DepthwiseConvolution2d, FullyConnected, Input, Multiplication, Output, Permute, Pooling2d,
  Reshape, Softmax, SpaceToBatchNd, Division, Minimum, Equal, Maximum, Normalization, Pad, Rsqrt,
  Floor, Greater, ResizeBilinear, Subtraction, StridedSlice, Gather, Mean, Merger,
  L2Normalization, Splitter, DetectionPostProcess, Lstm, QuantizedLstm, Quantize, Dequantize,
  Merge, Switch, Concat, SpaceToDepth, Prelu, TransposeConvolution2d, Resize, Stack, Abs,
  ArgMinMax, Slice, DepthToSpace, InstanceNormalization, LogSoftmax, Comparison, StandIn,
  ElementwiseUnary, Transpose, QLstm, Fill, Rank, LogicalBinary, Reduce, Cast, Shape,
  UnidirectionalSequenceLstm, ChannelShuffle, Convolution3d, Pooling3d, GatherNd, BatchMatMul,
  ElementwiseBinary, ReverseV2, Tile, ScatterNd,
  Sigmoid = 128, TanH, Linear, ReLu, BoundedReLu, SoftReLu, LeakyReLu, AbsActivation, Sqrt,
  Square, Elu, HardSwish, Gelu, MaxPooling2d, AveragePooling2d, L2Pooling2d, SqDiff, Power,
  FloorDiv, GreaterOrEqual, Less, LessOrEqual, NotEqual, LogicalAnd, LogicalOr, Exp, Neg,
  LogicalNot, Log, Sin, Ceil, ArgMin, ArgMax, ReduceSum, ReduceMax, ReduceMean, ReduceMin,
  ReduceProd, MirrorPad, NearestNeighbor
};

// clang-format on

}  // namespace windrow
