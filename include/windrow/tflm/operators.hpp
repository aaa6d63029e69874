/// \file
/// TensorFlow Lite Micro's names for windrow's operators. Each call is a template, so that nothing
/// is compiled until it is made.
#pragma once

#include <windrow/ops/all.hpp>
#include <windrow/tflm/op_resolver.hpp>

// clang-format off

/// The resolver's call, the registration, and the operator in `windrow::ops`.
#define WINDROW_TFLM_BUILTINS(ROW) \
  ROW(AddAbs, Register_ABS, Abs) \
  ROW(AddAdd, Register_ADD, Add) \
  ROW(AddAddN, Register_ADD_N, AddN) \
  ROW(AddArgMax, Register_ARG_MAX, ArgMax) \
  ROW(AddArgMin, Register_ARG_MIN, ArgMin) \
  ROW(AddAssignVariable, Register_ASSIGN_VARIABLE, AssignVariable) \
  ROW(AddAveragePool2D, Register_AVERAGE_POOL_2D, AveragePool2d) \
  ROW(AddBatchMatMul, Register_BATCH_MATMUL, BatchMatmul) \
  ROW(AddBatchToSpaceNd, Register_BATCH_TO_SPACE_ND, BatchToSpace) \
  ROW(AddBroadcastArgs, Register_BROADCAST_ARGS, BroadcastArgs) \
  ROW(AddBroadcastTo, Register_BROADCAST_TO, BroadcastTo) \
  ROW(AddCallOnce, Register_CALL_ONCE, CallOnce) \
  ROW(AddCast, Register_CAST, Cast) \
  ROW(AddCeil, Register_CEIL, Ceil) \
  ROW(AddComplexAbs, Register_COMPLEX_ABS, ComplexAbs) \
  ROW(AddConcatenation, Register_CONCATENATION, Concatenation) \
  ROW(AddConv2D, Register_CONV_2D, Conv2d) \
  ROW(AddCos, Register_COS, Cos) \
  ROW(AddCumSum, Register_CUMSUM, Cumsum) \
  ROW(AddDensify, Register_DENSIFY, Densify) \
  ROW(AddDepthToSpace, Register_DEPTH_TO_SPACE, DepthToSpace) \
  ROW(AddDepthwiseConv2D, Register_DEPTHWISE_CONV_2D, DepthwiseConv2d) \
  ROW(AddDequantize, Register_DEQUANTIZE, Dequantize) \
  ROW(AddDiv, Register_DIV, Div) \
  ROW(AddDynamicUpdateSlice, Register_DYNAMIC_UPDATE_SLICE, DynamicUpdateSlice) \
  ROW(AddElu, Register_ELU, Elu) \
  ROW(AddEmbeddingLookup, Register_EMBEDDING_LOOKUP, EmbeddingLookup) \
  ROW(AddEqual, Register_EQUAL, Equal) \
  ROW(AddExp, Register_EXP, Exp) \
  ROW(AddExpandDims, Register_EXPAND_DIMS, ExpandDims) \
  ROW(AddFill, Register_FILL, Fill) \
  ROW(AddFloor, Register_FLOOR, Floor) \
  ROW(AddFloorDiv, Register_FLOOR_DIV, FloorDiv) \
  ROW(AddFloorMod, Register_FLOOR_MOD, FloorMod) \
  ROW(AddFullyConnected, Register_FULLY_CONNECTED, FullyConnected) \
  ROW(AddGather, Register_GATHER, Gather) \
  ROW(AddGatherNd, Register_GATHER_ND, GatherNd) \
  ROW(AddGelu, Register_GELU, Gelu) \
  ROW(AddGreater, Register_GREATER, Greater) \
  ROW(AddGreaterEqual, Register_GREATER_EQUAL, GreaterEqual) \
  ROW(AddHardSwish, Register_HARD_SWISH, HardSwish) \
  ROW(AddIf, Register_IF, If) \
  ROW(AddImag, Register_IMAG, Imag) \
  ROW(AddL2Normalization, Register_L2_NORMALIZATION, L2Normalization) \
  ROW(AddL2Pool2D, Register_L2_POOL_2D, L2Pool2d) \
  ROW(AddLeakyRelu, Register_LEAKY_RELU, LeakyRelu) \
  ROW(AddLess, Register_LESS, Less) \
  ROW(AddLessEqual, Register_LESS_EQUAL, LessEqual) \
  ROW(AddLog, Register_LOG, Log) \
  ROW(AddLogSoftmax, Register_LOG_SOFTMAX, LogSoftmax) \
  ROW(AddLogicalAnd, Register_LOGICAL_AND, LogicalAnd) \
  ROW(AddLogicalNot, Register_LOGICAL_NOT, LogicalNot) \
  ROW(AddLogicalOr, Register_LOGICAL_OR, LogicalOr) \
  ROW(AddLogistic, Register_LOGISTIC, Logistic) \
  ROW(AddMaxPool2D, Register_MAX_POOL_2D, MaxPool2d) \
  ROW(AddMaximum, Register_MAXIMUM, Maximum) \
  ROW(AddMean, Register_MEAN, Mean) \
  ROW(AddMinimum, Register_MINIMUM, Minimum) \
  ROW(AddMirrorPad, Register_MIRROR_PAD, MirrorPad) \
  ROW(AddMul, Register_MUL, Mul) \
  ROW(AddNeg, Register_NEG, Neg) \
  ROW(AddNotEqual, Register_NOT_EQUAL, NotEqual) \
  ROW(AddOneHot, Register_ONE_HOT, OneHot) \
  ROW(AddPack, Register_PACK, Pack) \
  ROW(AddPad, Register_PAD, Pad) \
  ROW(AddPadV2, Register_PADV2, PadV2) \
  ROW(AddPow, Register_POW, Pow) \
  ROW(AddPrelu, Register_PRELU, Prelu) \
  ROW(AddQuantize, Register_QUANTIZE, Quantize) \
  ROW(AddRange, Register_RANGE, RangeOf) \
  ROW(AddRank, Register_RANK, RankOf) \
  ROW(AddReadVariable, Register_READ_VARIABLE, ReadVariable) \
  ROW(AddReal, Register_REAL, Real) \
  ROW(AddReduceAll, Register_REDUCE_ALL, ReduceAll) \
  ROW(AddReduceAny, Register_REDUCE_ANY, ReduceAny) \
  ROW(AddReduceMax, Register_REDUCE_MAX, ReduceMax) \
  ROW(AddReduceMin, Register_REDUCE_MIN, ReduceMin) \
  ROW(AddReduceProd, Register_REDUCE_PROD, ReduceProd) \
  ROW(AddRelu, Register_RELU, Relu) \
  ROW(AddRelu0To1, Register_RELU_0_TO_1, Relu0To1) \
  ROW(AddRelu6, Register_RELU6, Relu6) \
  ROW(AddReluN1To1, Register_RELU_N1_TO_1, ReluN1To1) \
  ROW(AddReshape, Register_RESHAPE, Reshape) \
  ROW(AddResizeBilinear, Register_RESIZE_BILINEAR, ResizeBilinear) \
  ROW(AddResizeNearestNeighbor, Register_RESIZE_NEAREST_NEIGHBOR, ResizeNearest) \
  ROW(AddReverseV2, Register_REVERSE_V2, Reverse) \
  ROW(AddRfft2D, Register_RFFT2D, Rfft2d) \
  ROW(AddRound, Register_ROUND, Round) \
  ROW(AddRsqrt, Register_RSQRT, Rsqrt) \
  ROW(AddSelect, Register_SELECT, Select) \
  ROW(AddSelectV2, Register_SELECT_V2, SelectV2) \
  ROW(AddShape, Register_SHAPE, ShapeOf) \
  ROW(AddSign, Register_SIGN, Sign) \
  ROW(AddSin, Register_SIN, Sin) \
  ROW(AddSlice, Register_SLICE, Slice) \
  ROW(AddSoftmax, Register_SOFTMAX, Softmax) \
  ROW(AddSpaceToBatchNd, Register_SPACE_TO_BATCH_ND, SpaceToBatch) \
  ROW(AddSpaceToDepth, Register_SPACE_TO_DEPTH, SpaceToDepth) \
  ROW(AddSplit, Register_SPLIT, Split) \
  ROW(AddSplitV, Register_SPLIT_V, SplitV) \
  ROW(AddSqrt, Register_SQRT, Sqrt) \
  ROW(AddSquare, Register_SQUARE, Square) \
  ROW(AddSquaredDifference, Register_SQUARED_DIFFERENCE, SquaredDifference) \
  ROW(AddSqueeze, Register_SQUEEZE, Squeeze) \
  ROW(AddStridedSlice, Register_STRIDED_SLICE, StridedSlice) \
  ROW(AddSub, Register_SUB, Sub) \
  ROW(AddSum, Register_SUM, ReduceSum) \
  ROW(AddSvdf, Register_SVDF, Svdf) \
  ROW(AddTanh, Register_TANH, Tanh) \
  ROW(AddTile, Register_TILE, Tile) \
  ROW(AddTopKV2, Register_TOPK_V2, TopkV2) \
  ROW(AddTranspose, Register_TRANSPOSE, Transpose) \
  ROW(AddTransposeConv, Register_TRANSPOSE_CONV, TransposeConv) \
  ROW(AddUnidirectionalSequenceLSTM, Register_UNIDIRECTIONAL_SEQUENCE_LSTM, UnidirectionalSequenceLstm) \
  ROW(AddUnpack, Register_UNPACK, Unpack) \
  ROW(AddVarHandle, Register_VAR_HANDLE, VarHandle) \
  ROW(AddWhile, Register_WHILE, While) \
  ROW(AddZerosLike, Register_ZEROS_LIKE, ZerosLike)

/// The same for the audio front end, whose registrations are pointers.
#define WINDROW_TFLM_SIGNAL_OPERATORS(ROW) \
  ROW(AddEnergy, Register_ENERGY, SignalEnergy) \
  ROW(AddFftAutoScale, Register_FFT_AUTO_SCALE, SignalFftAutoScale) \
  ROW(AddFilterBank, Register_FILTER_BANK, SignalFilterBank) \
  ROW(AddFilterBankLog, Register_FILTER_BANK_LOG, SignalFilterBankLog) \
  ROW(AddFilterBankSpectralSubtraction, Register_FILTER_BANK_SPECTRAL_SUBTRACTION, SignalSpectralSubtraction) \
  ROW(AddFilterBankSquareRoot, Register_FILTER_BANK_SQUARE_ROOT, SignalFilterBankSquareRoot) \
  ROW(AddPCAN, Register_PCAN, SignalPcan) \
  ROW(AddRfft, Register_RFFT, SignalRfft) \
  ROW(AddWindow, Register_WINDOW, SignalWindow)

/// Registrations that link one kind of layer.
#define WINDROW_TFLM_NARROW_REGISTRATIONS(ROW) \
  ROW(Register_ADD_INT8, Add, int8_kind) \
  ROW(Register_ADD_INT16, Add, int16_kind) \
  ROW(Register_AVERAGE_POOL_2D_INT8, AveragePool2d, int8_kind) \
  ROW(Register_AVERAGE_POOL_2D_INT16, AveragePool2d, int16_kind) \
  ROW(Register_BATCH_MATMUL_INT8, BatchMatmul, int8_kind) \
  ROW(Register_BATCH_MATMUL_INT16, BatchMatmul, int16_kind) \
  ROW(Register_CONV_2D_INT4, Conv2d, int4_kind) \
  ROW(Register_CONV_2D_INT8, Conv2d, int8_kind) \
  ROW(Register_CONV_2D_INT8REF, Conv2d, int8_kind) \
  ROW(Register_CONV_2D_INT16, Conv2d, int16_kind) \
  ROW(Register_DEPTHWISE_CONV_2D_INT4, DepthwiseConv2d, int4_kind) \
  ROW(Register_DEPTHWISE_CONV_2D_INT8, DepthwiseConv2d, int8_kind) \
  ROW(Register_DEPTHWISE_CONV_2D_INT16, DepthwiseConv2d, int16_kind) \
  ROW(Register_FULLY_CONNECTED_INT4, FullyConnected, int4_kind) \
  ROW(Register_FULLY_CONNECTED_INT8, FullyConnected, int8_kind) \
  ROW(Register_FULLY_CONNECTED_INT16, FullyConnected, int16_kind) \
  ROW(Register_MAX_POOL_2D_INT8, MaxPool2d, int8_kind) \
  ROW(Register_MAX_POOL_2D_INT16, MaxPool2d, int16_kind) \
  ROW(Register_MAXIMUM_INT8, Maximum, int8_kind) \
  ROW(Register_MINIMUM_INT8, Minimum, int8_kind) \
  ROW(Register_MUL_INT8, Mul, int8_kind) \
  ROW(Register_PAD_INT8, Pad, int8_kind) \
  ROW(Register_SOFTMAX_INT8, Softmax, int8_kind) \
  ROW(Register_SOFTMAX_INT8_INT16, Softmax, int16_kind) \
  ROW(Register_SOFTMAX_INT16, Softmax, int16_kind) \
  ROW(Register_SVDF_INT8, Svdf, int8_kind) \
  ROW(Register_TRANSPOSE_INT8, Transpose, int8_kind) \
  ROW(Register_TRANSPOSE_CONV_INT8, TransposeConv, int8_kind) \
  ROW(Register_UNIDIRECTIONAL_SEQUENCE_LSTM_INT8, UnidirectionalSequenceLstm, int8_kind) \
  ROW(Register_UNIDIRECTIONAL_SEQUENCE_LSTM_INT16, UnidirectionalSequenceLstm, int16_kind)

// clang-format on

namespace windrow::detail::tflm {

inline constexpr TypeSet int8_kind = types<std::int8_t>;
inline constexpr TypeSet int4_kind = int8_kind | features::int4_weights;
/// The weights stay int8.
inline constexpr TypeSet int16_kind = types<std::int16_t, std::int8_t>;

}  // namespace windrow::detail::tflm

namespace tflite {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define WINDROW_BY_VALUE(Register, Op, kind)                   \
  template <windrow::TypeSet set = kind>                       \
  TFLMRegistration Register() noexcept {                       \
    return windrow::tflm::registration<windrow::ops::Op, set>; \
  }
#define WINDROW_BY_POINTER(Add, Register, Op)                                                  \
  template <windrow::TypeSet set = windrow::TypeSet{}>                                         \
  TFLMRegistration* Register() noexcept {                                                      \
    return const_cast<TFLMRegistration*>(&windrow::tflm::registration<windrow::ops::Op, set>); \
  }
#define WINDROW_ANY_KIND(Add, Register, Op) WINDROW_BY_VALUE(Register, Op, windrow::TypeSet{})
#define WINDROW_ONE_KIND(Register, Op, kind) \
  WINDROW_BY_VALUE(Register, Op, windrow::detail::tflm::kind)
// NOLINTEND(bugprone-macro-parentheses)

WINDROW_TFLM_BUILTINS(WINDROW_ANY_KIND)
WINDROW_TFLM_NARROW_REGISTRATIONS(WINDROW_ONE_KIND)
WINDROW_BY_POINTER(AddDetectionPostprocess, Register_DETECTION_POSTPROCESS, DetectionPostProcess)

namespace tflm_signal {
WINDROW_TFLM_SIGNAL_OPERATORS(WINDROW_BY_POINTER)
WINDROW_BY_POINTER(AddRfft, Register_RFFT_INT16, SignalRfft)
}  // namespace tflm_signal

#undef WINDROW_BY_VALUE
#undef WINDROW_BY_POINTER
#undef WINDROW_ANY_KIND
#undef WINDROW_ONE_KIND

/// There is no Ethos-U here.
inline TFLMRegistration* Register_ETHOSU() noexcept { return nullptr; }

}  // namespace tflite
