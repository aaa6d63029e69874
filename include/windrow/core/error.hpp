/// \file
/// What can go wrong, and what it can go wrong with. `message.hpp` has the words for each.
#pragma once

#include <cstdint>

namespace windrow {

/// The cause of a refusal. Later releases may add values, so keep a `default` in a switch.
enum class Error : std::uint8_t {
  None,
  // Arguments, operands and options.
  RankMismatch,
  ExtentMismatch,
  CountMismatch,
  TypeMismatch,
  QuantizationMismatch,
  NotBroadcastable,
  ElementCountMismatch,
  NotAView,
  NotDense,
  NotConstant,
  NotPositive,
  Zero,
  Repeated,
  Missing,
  OutOfRange,
  TooLarge,
  Unsupported,
  UnsupportedType,
  BadScale,
  NotQuantized,
  // Memory.
  TooSmall,
  Misaligned,
  Overlap,
  Unbound,
  InArena,
  // Files.
  EmptyFile,
  GitLfsPointer,
  WebPage,
  Gzip,
  Zip,
  UnknownFormat,
  OtherFormat,
  Damaged,
  // Graphs.
  UnsupportedOperator,
  Cycle,
  WrittenTwice,
  NeverWritten,
  UnknownName,
  // The operating system, from `host/` only.
  System,
  // Memory.
  Taken,
  // Operands.
  NotDivisible,
  NotPowerOfTwo,
  // State.
  OutOfOrder,
  OtherModel,
  // Training.
  NoGradient,
  NotFinite,
  OtherTraining,
  Corrupt,
  // Running in slices.
  Interrupted,
};

/// The operand, option or part of a model that an `Error` is about.
enum class Subject : std::uint8_t {
  None,
  // Operands.
  Input,
  Output,
  Weights,
  Bias,
  Constant,
  // Their properties.
  Shape,
  Rank,
  Channels,
  Scale,
  ZeroPoint,
  PerChannelScales,
  DataLayout,
  // Options.
  Axis,
  Begin,
  End,
  Stride,
  Size,
  Ellipsis,
  ShrinkIndex,
  InferredExtent,
  Permutation,
  Activation,
  Padding,
  Dilation,
  Filter,
  Alpha,
  Beta,
  WeightsFormat,
  Options,
  Window,
  // Parts of a model.
  File,
  Version,
  Subgraph,
  Tensor,
  Node,
  Buffer,
  OperatorCode,
  Connection,
  BindingId,
  SourceSlot,
  Conversion,
  Observer,
  Builder,
  Device,
  TypeCode,
  ExternalData,
  Sparsity,
  Compression,
  Variable,
  Model,
  // The caller's memory.
  Storage,
  PlanStorage,
  Memory,
  Scratch,
  // Features.
  Int4,
  Groups,
  // Operands and options.
  Indices,
  Block,
  BatchAxes,
  Shift,
  FftLength,
  Classes,
  Detections,
  // State and control flow.
  Signature,
  SavedState,
  Condition,
  Nesting,
  ChangingShape,
  Work,
  LstmVariant,
  // Training.
  TrainedLayer,
  Expected,
  Loss,
  Optimizer,
  BatchSize,
  Checkpoint,
  CheckpointVersion,
};

}  // namespace windrow
