/// \file
/// TensorFlow Lite Micro's names for windrow's operators. Each call is a template, so that nothing
/// is compiled until it is made.
#pragma once

#include <windrow/ops/all.hpp>
#include <windrow/tflm/op_resolver.hpp>

// clang-format off

/// The resolver's call, the registration, the operator in `windrow::ops`, and its code.
#define WINDROW_TFLM_BUILTINS(ROW) \
  ROW(AddAbs, Register_ABS, Abs, BuiltinOperator_ABS) \
  ROW(AddAdd, Register_ADD, Add, BuiltinOperator_ADD) \
  ROW(AddAddN, Register_ADD_N, AddN, BuiltinOperator_ADD_N) \
  ROW(AddArgMax, Register_ARG_MAX, ArgMax, BuiltinOperator_ARG_MAX) \
  ROW(AddArgMin, Register_ARG_MIN, ArgMin, BuiltinOperator_ARG_MIN) \
  ROW(AddAssignVariable, Register_ASSIGN_VARIABLE, AssignVariable, BuiltinOperator_ASSIGN_VARIABLE) \
  ROW(AddAveragePool2D, Register_AVERAGE_POOL_2D, AveragePool2d, BuiltinOperator_AVERAGE_POOL_2D) \
  ROW(AddBatchMatMul, Register_BATCH_MATMUL, BatchMatmul, BuiltinOperator_BATCH_MATMUL) \
  ROW(AddBatchToSpaceNd, Register_BATCH_TO_SPACE_ND, BatchToSpace, BuiltinOperator_BATCH_TO_SPACE_ND) \
  ROW(AddBroadcastArgs, Register_BROADCAST_ARGS, BroadcastArgs, BuiltinOperator_BROADCAST_ARGS) \
  ROW(AddBroadcastTo, Register_BROADCAST_TO, BroadcastTo, BuiltinOperator_BROADCAST_TO) \
  ROW(AddCallOnce, Register_CALL_ONCE, CallOnce, BuiltinOperator_CALL_ONCE) \
  ROW(AddCast, Register_CAST, Cast, BuiltinOperator_CAST) \
  ROW(AddCeil, Register_CEIL, Ceil, BuiltinOperator_CEIL) \
  ROW(AddComplexAbs, Register_COMPLEX_ABS, ComplexAbs, BuiltinOperator_COMPLEX_ABS) \
  ROW(AddConcatenation, Register_CONCATENATION, Concatenation, BuiltinOperator_CONCATENATION) \
  ROW(AddConv2D, Register_CONV_2D, Conv2d, BuiltinOperator_CONV_2D) \
  ROW(AddCos, Register_COS, Cos, BuiltinOperator_COS) \
  ROW(AddCumSum, Register_CUMSUM, Cumsum, BuiltinOperator_CUMSUM) \
  ROW(AddDensify, Register_DENSIFY, Densify, BuiltinOperator_DENSIFY) \
  ROW(AddDepthToSpace, Register_DEPTH_TO_SPACE, DepthToSpace, BuiltinOperator_DEPTH_TO_SPACE) \
  ROW(AddDepthwiseConv2D, Register_DEPTHWISE_CONV_2D, DepthwiseConv2d, BuiltinOperator_DEPTHWISE_CONV_2D) \
  ROW(AddDequantize, Register_DEQUANTIZE, Dequantize, BuiltinOperator_DEQUANTIZE) \
  ROW(AddDiv, Register_DIV, Div, BuiltinOperator_DIV) \
  ROW(AddDynamicUpdateSlice, Register_DYNAMIC_UPDATE_SLICE, DynamicUpdateSlice, BuiltinOperator_DYNAMIC_UPDATE_SLICE) \
  ROW(AddElu, Register_ELU, Elu, BuiltinOperator_ELU) \
  ROW(AddEmbeddingLookup, Register_EMBEDDING_LOOKUP, EmbeddingLookup, BuiltinOperator_EMBEDDING_LOOKUP) \
  ROW(AddEqual, Register_EQUAL, Equal, BuiltinOperator_EQUAL) \
  ROW(AddExp, Register_EXP, Exp, BuiltinOperator_EXP) \
  ROW(AddExpandDims, Register_EXPAND_DIMS, ExpandDims, BuiltinOperator_EXPAND_DIMS) \
  ROW(AddFill, Register_FILL, Fill, BuiltinOperator_FILL) \
  ROW(AddFloor, Register_FLOOR, Floor, BuiltinOperator_FLOOR) \
  ROW(AddFloorDiv, Register_FLOOR_DIV, FloorDiv, BuiltinOperator_FLOOR_DIV) \
  ROW(AddFloorMod, Register_FLOOR_MOD, FloorMod, BuiltinOperator_FLOOR_MOD) \
  ROW(AddFullyConnected, Register_FULLY_CONNECTED, FullyConnected, BuiltinOperator_FULLY_CONNECTED) \
  ROW(AddGather, Register_GATHER, Gather, BuiltinOperator_GATHER) \
  ROW(AddGatherNd, Register_GATHER_ND, GatherNd, BuiltinOperator_GATHER_ND) \
  ROW(AddGelu, Register_GELU, Gelu, BuiltinOperator_GELU) \
  ROW(AddGreater, Register_GREATER, Greater, BuiltinOperator_GREATER) \
  ROW(AddGreaterEqual, Register_GREATER_EQUAL, GreaterEqual, BuiltinOperator_GREATER_EQUAL) \
  ROW(AddHardSwish, Register_HARD_SWISH, HardSwish, BuiltinOperator_HARD_SWISH) \
  ROW(AddIf, Register_IF, If, BuiltinOperator_IF) \
  ROW(AddImag, Register_IMAG, Imag, BuiltinOperator_IMAG) \
  ROW(AddL2Normalization, Register_L2_NORMALIZATION, L2Normalization, BuiltinOperator_L2_NORMALIZATION) \
  ROW(AddL2Pool2D, Register_L2_POOL_2D, L2Pool2d, BuiltinOperator_L2_POOL_2D) \
  ROW(AddLeakyRelu, Register_LEAKY_RELU, LeakyRelu, BuiltinOperator_LEAKY_RELU) \
  ROW(AddLess, Register_LESS, Less, BuiltinOperator_LESS) \
  ROW(AddLessEqual, Register_LESS_EQUAL, LessEqual, BuiltinOperator_LESS_EQUAL) \
  ROW(AddLog, Register_LOG, Log, BuiltinOperator_LOG) \
  ROW(AddLogSoftmax, Register_LOG_SOFTMAX, LogSoftmax, BuiltinOperator_LOG_SOFTMAX) \
  ROW(AddLogicalAnd, Register_LOGICAL_AND, LogicalAnd, BuiltinOperator_LOGICAL_AND) \
  ROW(AddLogicalNot, Register_LOGICAL_NOT, LogicalNot, BuiltinOperator_LOGICAL_NOT) \
  ROW(AddLogicalOr, Register_LOGICAL_OR, LogicalOr, BuiltinOperator_LOGICAL_OR) \
  ROW(AddLogistic, Register_LOGISTIC, Logistic, BuiltinOperator_LOGISTIC) \
  ROW(AddMaxPool2D, Register_MAX_POOL_2D, MaxPool2d, BuiltinOperator_MAX_POOL_2D) \
  ROW(AddMaximum, Register_MAXIMUM, Maximum, BuiltinOperator_MAXIMUM) \
  ROW(AddMean, Register_MEAN, Mean, BuiltinOperator_MEAN) \
  ROW(AddMinimum, Register_MINIMUM, Minimum, BuiltinOperator_MINIMUM) \
  ROW(AddMirrorPad, Register_MIRROR_PAD, MirrorPad, BuiltinOperator_MIRROR_PAD) \
  ROW(AddMul, Register_MUL, Mul, BuiltinOperator_MUL) \
  ROW(AddNeg, Register_NEG, Neg, BuiltinOperator_NEG) \
  ROW(AddNotEqual, Register_NOT_EQUAL, NotEqual, BuiltinOperator_NOT_EQUAL) \
  ROW(AddOneHot, Register_ONE_HOT, OneHot, BuiltinOperator_ONE_HOT) \
  ROW(AddPack, Register_PACK, Pack, BuiltinOperator_PACK) \
  ROW(AddPad, Register_PAD, Pad, BuiltinOperator_PAD) \
  ROW(AddPadV2, Register_PADV2, PadV2, BuiltinOperator_PADV2) \
  ROW(AddPow, Register_POW, Pow, BuiltinOperator_POW) \
  ROW(AddPrelu, Register_PRELU, Prelu, BuiltinOperator_PRELU) \
  ROW(AddQuantize, Register_QUANTIZE, Quantize, BuiltinOperator_QUANTIZE) \
  ROW(AddRange, Register_RANGE, RangeOf, BuiltinOperator_RANGE) \
  ROW(AddRank, Register_RANK, RankOf, BuiltinOperator_RANK) \
  ROW(AddReadVariable, Register_READ_VARIABLE, ReadVariable, BuiltinOperator_READ_VARIABLE) \
  ROW(AddReal, Register_REAL, Real, BuiltinOperator_REAL) \
  ROW(AddReduceAll, Register_REDUCE_ALL, ReduceAll, BuiltinOperator_REDUCE_ALL) \
  ROW(AddReduceAny, Register_REDUCE_ANY, ReduceAny, BuiltinOperator_REDUCE_ANY) \
  ROW(AddReduceMax, Register_REDUCE_MAX, ReduceMax, BuiltinOperator_REDUCE_MAX) \
  ROW(AddReduceMin, Register_REDUCE_MIN, ReduceMin, BuiltinOperator_REDUCE_MIN) \
  ROW(AddReduceProd, Register_REDUCE_PROD, ReduceProd, BuiltinOperator_REDUCE_PROD) \
  ROW(AddRelu, Register_RELU, Relu, BuiltinOperator_RELU) \
  ROW(AddRelu0To1, Register_RELU_0_TO_1, Relu0To1, BuiltinOperator_RELU_0_TO_1) \
  ROW(AddRelu6, Register_RELU6, Relu6, BuiltinOperator_RELU6) \
  ROW(AddReluN1To1, Register_RELU_N1_TO_1, ReluN1To1, BuiltinOperator_RELU_N1_TO_1) \
  ROW(AddReshape, Register_RESHAPE, Reshape, BuiltinOperator_RESHAPE) \
  ROW(AddResizeBilinear, Register_RESIZE_BILINEAR, ResizeBilinear, BuiltinOperator_RESIZE_BILINEAR) \
  ROW(AddResizeNearestNeighbor, Register_RESIZE_NEAREST_NEIGHBOR, ResizeNearest, BuiltinOperator_RESIZE_NEAREST_NEIGHBOR) \
  ROW(AddReverseV2, Register_REVERSE_V2, Reverse, BuiltinOperator_REVERSE_V2) \
  ROW(AddRfft2D, Register_RFFT2D, Rfft2d, BuiltinOperator_RFFT2D) \
  ROW(AddRound, Register_ROUND, Round, BuiltinOperator_ROUND) \
  ROW(AddRsqrt, Register_RSQRT, Rsqrt, BuiltinOperator_RSQRT) \
  ROW(AddSelect, Register_SELECT, Select, BuiltinOperator_SELECT) \
  ROW(AddSelectV2, Register_SELECT_V2, SelectV2, BuiltinOperator_SELECT_V2) \
  ROW(AddShape, Register_SHAPE, ShapeOf, BuiltinOperator_SHAPE) \
  ROW(AddSign, Register_SIGN, Sign, BuiltinOperator_SIGN) \
  ROW(AddSin, Register_SIN, Sin, BuiltinOperator_SIN) \
  ROW(AddSlice, Register_SLICE, Slice, BuiltinOperator_SLICE) \
  ROW(AddSoftmax, Register_SOFTMAX, Softmax, BuiltinOperator_SOFTMAX) \
  ROW(AddSpaceToBatchNd, Register_SPACE_TO_BATCH_ND, SpaceToBatch, BuiltinOperator_SPACE_TO_BATCH_ND) \
  ROW(AddSpaceToDepth, Register_SPACE_TO_DEPTH, SpaceToDepth, BuiltinOperator_SPACE_TO_DEPTH) \
  ROW(AddSplit, Register_SPLIT, Split, BuiltinOperator_SPLIT) \
  ROW(AddSplitV, Register_SPLIT_V, SplitV, BuiltinOperator_SPLIT_V) \
  ROW(AddSqrt, Register_SQRT, Sqrt, BuiltinOperator_SQRT) \
  ROW(AddSquare, Register_SQUARE, Square, BuiltinOperator_SQUARE) \
  ROW(AddSquaredDifference, Register_SQUARED_DIFFERENCE, SquaredDifference, BuiltinOperator_SQUARED_DIFFERENCE) \
  ROW(AddSqueeze, Register_SQUEEZE, Squeeze, BuiltinOperator_SQUEEZE) \
  ROW(AddStridedSlice, Register_STRIDED_SLICE, StridedSlice, BuiltinOperator_STRIDED_SLICE) \
  ROW(AddSub, Register_SUB, Sub, BuiltinOperator_SUB) \
  ROW(AddSum, Register_SUM, ReduceSum, BuiltinOperator_SUM) \
  ROW(AddSvdf, Register_SVDF, Svdf, BuiltinOperator_SVDF) \
  ROW(AddTanh, Register_TANH, Tanh, BuiltinOperator_TANH) \
  ROW(AddTile, Register_TILE, Tile, BuiltinOperator_TILE) \
  ROW(AddTopKV2, Register_TOPK_V2, TopkV2, BuiltinOperator_TOPK_V2) \
  ROW(AddTranspose, Register_TRANSPOSE, Transpose, BuiltinOperator_TRANSPOSE) \
  ROW(AddTransposeConv, Register_TRANSPOSE_CONV, TransposeConv, BuiltinOperator_TRANSPOSE_CONV) \
  ROW(AddUnidirectionalSequenceLSTM, Register_UNIDIRECTIONAL_SEQUENCE_LSTM, UnidirectionalSequenceLstm, BuiltinOperator_UNIDIRECTIONAL_SEQUENCE_LSTM) \
  ROW(AddUnpack, Register_UNPACK, Unpack, BuiltinOperator_UNPACK) \
  ROW(AddVarHandle, Register_VAR_HANDLE, VarHandle, BuiltinOperator_VAR_HANDLE) \
  ROW(AddWhile, Register_WHILE, While, BuiltinOperator_WHILE) \
  ROW(AddZerosLike, Register_ZEROS_LIKE, ZerosLike, BuiltinOperator_ZEROS_LIKE)

/// The same for the audio front end, which has no codes, and whose registrations are pointers.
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
#define WINDROW_ANY_KIND(Add, Register, Op, Code) WINDROW_BY_VALUE(Register, Op, windrow::TypeSet{})
#define WINDROW_ONE_KIND(Register, Op, kind) \
  WINDROW_BY_VALUE(Register, Op, windrow::detail::tflm::kind)
#define WINDROW_CODE(Add, Register, Op, Code) \
  Code = static_cast<std::int32_t>(windrow::ops::Op::signature.builtin),
// NOLINTEND(bugprone-macro-parentheses)

/// For `AddBuiltin`, so it names only the operators that windrow has.
enum BuiltinOperator : std::int32_t { WINDROW_TFLM_BUILTINS(WINDROW_CODE) };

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
#undef WINDROW_CODE

/// There is no Ethos-U here.
inline TFLMRegistration* Register_ETHOSU() noexcept { return nullptr; }

/// Where applications from before 2021 look for the registrations and `AllOpsResolver`.
namespace ops::micro {
using namespace ::tflite;
}  // namespace ops::micro

}  // namespace tflite
