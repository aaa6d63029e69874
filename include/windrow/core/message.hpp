/// \file
/// A `Status` in words: `node 7 (ADD): axis 2: shapes do not broadcast: expected 32, got 16`.
#pragma once

#include <windrow/core/operator_names.hpp>
#include <windrow/core/standard.hpp>
#include <windrow/core/status.hpp>

namespace windrow {
namespace detail {

constexpr std::string_view words_for(Error error) noexcept {
  switch (error) {
    case Error::None: return "ok";
    case Error::RankMismatch: return "the shape has the wrong rank";
    case Error::ExtentMismatch: return "the shape has the wrong extent";
    case Error::CountMismatch: return "wrong count";
    case Error::TypeMismatch: return "wrong element type";
    case Error::QuantizationMismatch: return "the scales or zero points differ";
    case Error::NotBroadcastable: return "the shapes do not broadcast";
    case Error::ElementCountMismatch: return "the shape has the wrong number of elements";
    case Error::NotAView: return "no strides can express this view; it needs a copy";
    case Error::NotDense: return "must be dense and row-major";
    case Error::NotConstant: return "must be known when the model is planned";
    case Error::NotPositive: return "must be positive";
    case Error::NotDivisible: return "the extent does not divide into equal parts";
    case Error::NotPowerOfTwo: return "only powers of two are supported";
    case Error::Zero: return "must not be 0";
    case Error::Repeated: return "appears more than once";
    case Error::Missing: return "is missing";
    case Error::OutOfRange: return "out of range";
    case Error::TooLarge: return "too large";
    case Error::Unsupported: return "not supported";
    case Error::UnsupportedType: return "unsupported element type";
    case Error::BadScale: return "a quantisation scale must be positive, finite and usable";
    case Error::NotQuantized: return "has no quantisation scale";
    case Error::TooSmall: return "too few bytes";
    case Error::Misaligned: return "not aligned to its element; declare it with alignas(16)";
    case Error::Overlap: return "overlaps another buffer";
    case Error::Unbound: return "has no buffer";
    case Error::InArena: return "lives in the arena; ask for its buffer instead of binding one";
    case Error::EmptyFile: return "the file is empty";
    case Error::GitLfsPointer: return "this is a Git LFS pointer, not a model; run `git lfs pull`";
    case Error::WebPage: return "this is an HTML page, not a model; download the raw file";
    case Error::Gzip: return "this is a gzip archive, not a model; unpack it first";
    case Error::Zip: return "this is a zip archive, not a model; unpack it first";
    case Error::UnknownFormat: return "not a .tflite, .circle or .armnn model, or a truncated one";
    case Error::OtherFormat: return "the model is in a format that this program leaves out";
    case Error::Damaged: return "damaged or truncated: an offset or a size points outside the file";
    case Error::UnsupportedOperator: return "unsupported operators";
    case Error::Cycle: return "is part of a cycle";
    case Error::WrittenTwice: return "is written, but is already a constant, an input or a result";
    case Error::NeverWritten: return "is read, but nothing writes it";
    case Error::UnknownName: return "none has that name";
    case Error::Taken: return "a later execution was given it; each needs memory of its own";
    case Error::OutOfOrder: return "must be listed before the nodes that read its results";
    case Error::OtherModel: return "is that of another model";
    case Error::NoGradient: return "has no gradient";
    case Error::NotFinite: return "is not finite";
    case Error::OtherTraining: return "is for other layers or another optimiser";
    case Error::Corrupt: return "is damaged, or is something else";
    case Error::Interrupted: return "the execution was changed between two slices of a run";
    case Error::System: return "the operating system refused";
  }
  return "unknown error";
}

constexpr std::string_view words_for(Subject subject) noexcept {
  switch (subject) {
    case Subject::None: return "";
    case Subject::Input: return "input";
    case Subject::Output: return "output";
    case Subject::Weights: return "weights";
    case Subject::Bias: return "bias";
    case Subject::Constant: return "constant data";
    case Subject::Shape: return "shape";
    case Subject::Rank: return "rank";
    case Subject::Channels: return "channels";
    case Subject::Scale: return "scale";
    case Subject::ZeroPoint: return "zero point";
    case Subject::PerChannelScales: return "per-channel scales";
    case Subject::DataLayout: return "data layout";
    case Subject::Axis: return "axis";
    case Subject::Begin: return "begin";
    case Subject::End: return "end";
    case Subject::Stride: return "stride";
    case Subject::Size: return "size";
    case Subject::Ellipsis: return "ellipsis";
    case Subject::ShrinkIndex: return "shrink index";
    case Subject::InferredExtent: return "-1 in the shape";
    case Subject::Permutation: return "permutation";
    case Subject::Activation: return "activation";
    case Subject::Padding: return "padding";
    case Subject::Dilation: return "dilation";
    case Subject::Filter: return "filter";
    case Subject::Alpha: return "alpha";
    case Subject::Beta: return "beta";
    case Subject::WeightsFormat: return "weights format";
    case Subject::Options: return "options";
    case Subject::Indices: return "index";
    case Subject::Block: return "block size";
    case Subject::BatchAxes: return "batch axes";
    case Subject::Shift: return "shift";
    case Subject::FftLength: return "length of the transform";
    case Subject::Classes: return "number of classes";
    case Subject::Detections: return "number of detections";
    case Subject::Window: return "window";
    case Subject::File: return "file";
    case Subject::Version: return "schema version";
    case Subject::Subgraph: return "subgraph";
    case Subject::Tensor: return "tensor index";
    case Subject::Node: return "nodes";
    case Subject::Buffer: return "buffer index";
    case Subject::OperatorCode: return "operator code index";
    case Subject::Connection: return "connection";
    case Subject::BindingId: return "binding id";
    case Subject::SourceSlot: return "source layer or output slot";
    case Subject::TypeCode: return "element type code";
    case Subject::Conversion: return "the QUANTIZE or DEQUANTIZE operator that a conversion needs";
    case Subject::Builder: return "the graph, for its builder's capacity";
    case Subject::Device: return "device";
    case Subject::Observer: return "the observer that the options need";
    case Subject::ExternalData: return "data in another file";
    case Subject::Sparsity: return "sparse data";
    case Subject::Compression: return "compressed data";
    case Subject::Variable: return "variable state";
    case Subject::Signature: return "signature";
    case Subject::SavedState: return "saved state";
    case Subject::Condition: return "condition";
    case Subject::Nesting: return "depth of subgraphs";
    case Subject::ChangingShape: return "a shape that changes within a loop";
    case Subject::Work: return "work in loops";
    case Subject::LstmVariant: return "peepholes, projection, normalisation or coupled gates";
    case Subject::TrainedLayer: return "trained layer";
    case Subject::Expected: return "expected values";
    case Subject::Loss: return "loss";
    case Subject::Optimizer: return "optimiser's setting";
    case Subject::BatchSize: return "batch size";
    case Subject::Checkpoint: return "checkpoint";
    case Subject::CheckpointVersion: return "checkpoint version";
    case Subject::Model: return "model index";
    case Subject::Storage: return "model storage";
    case Subject::PlanStorage: return "plan storage";
    case Subject::Memory: return "execution memory";
    case Subject::Scratch: return "scratch";
    case Subject::Groups: return "grouped convolution, without features::grouped_convolution";
    case Subject::Int4: return "int4 data other than constant weights";
  }
  return "";
}

/// Hands pieces of text to a sink, and puts the separators between them.
template <typename Sink>
class Sentence {
 public:
  constexpr explicit Sentence(Sink& sink) noexcept : sink_{sink} {}

  constexpr Sentence& operator<<(std::string_view text) {
    sink_(text);
    return *this;
  }

  constexpr Sentence& operator<<(std::int64_t number) {
    char digits[20]{};
    std::size_t start = sizeof digits;
    auto rest = static_cast<std::uint64_t>(number);
    if (number < 0) rest = 0 - rest;
    do digits[--start] = static_cast<char>('0' + rest % 10);
    while ((rest /= 10) != 0);
    if (number < 0) digits[--start] = '-';
    return *this << std::string_view{digits + start, sizeof digits - start};
  }

  /// A name comes from the file, so it is cut short and kept to printable ASCII.
  constexpr Sentence& operator<<(Name name) {
    constexpr std::size_t longest = 120;
    *this << "\"";
    for (std::size_t i = 0; i < name.size && i < longest; ++i) {
      const char letter = name[i] >= ' ' && name[i] <= '~' ? static_cast<char>(name[i]) : '?';
      *this << std::string_view{&letter, 1};
    }
    return *this << (name.size > longest ? "...\"" : "\"");
  }

  constexpr Sentence& operator<<(const OperatorId& id) {
    if (!id.custom_name.empty()) return *this << "custom " << id.custom_name;
    return name_of(id).empty() ? *this << "code " << id.code : *this << name_of(id);
  }

  /// Starts a clause, after `separator` unless it is the first.
  constexpr Sentence& clause(std::string_view separator) {
    return std::exchange(started_, true) ? *this << separator : *this;
  }

 private:
  Sink& sink_;
  bool started_ = false;
};

template <typename Sink>
constexpr void write_place(const Status& status, Sentence<Sink>& out) {
  if (status.node >= 0) out.clause("") << "node " << status.node;
  if (!status.node_name.empty()) out.clause(" ") << status.node_name;
  if (!status.operator_name.empty()) out.clause(" ") << "(" << status.operator_name << ")";
  if (status.tensor >= 0) out.clause(": ") << "tensor " << status.tensor;
  if (status.subject != Subject::None) out.clause(": ") << words_for(status.subject);
  if (status.slot >= 0) out.clause(" ") << status.slot;
  if (status.axis >= 0) out.clause(", ") << "axis " << status.axis;
}

template <typename Sink>
constexpr void write_values(const Status& status, Sentence<Sink>& out) {
  const Error error = status.error;
  const auto write = [&](std::int64_t value) {
    if (error == Error::TypeMismatch || error == Error::UnsupportedType)
      out << windrow::name_of(static_cast<DataType>(value));
    else
      out << value;
  };
  if (status.has_expected) {
    const bool is_limit = error == Error::TooLarge || error == Error::OutOfRange;
    out << (is_limit                       ? ": the limit is "
            : error == Error::TooSmall     ? ": needs at least "
            : error == Error::NotDivisible ? ": expected a multiple of "
                                           : ": expected ");
    write(status.expected);
  }
  if (status.has_got) {
    out << (status.has_expected ? ", got " : ": got ");
    write(status.got);
  }
}

}  // namespace detail

/// Gives the message to `sink(std::string_view)` in pieces, with no newline. A status views the
/// model's bytes and the loader's storage, so call this while they are unchanged.
template <typename Sink>
constexpr void write_message(const Status& status, Sink&& sink) {  // NOLINT(*-missing-std-forward)
  detail::Sentence out{sink};
  detail::write_place(status, out);
  out.clause(": ") << detail::words_for(status.error);
  detail::write_values(status, out);
  for (std::size_t i = 0; i < status.unsupported.size(); ++i)
    out << (i == 0 ? ": " : ", ") << status.unsupported[i];
  if (status.state_changed) out << "; the state may be partly updated";
}

/// Writes the message into `buffer`, cut to fit and ended by a zero, and returns it.
constexpr std::string_view format_message(const Status& status, std::span<char> buffer) noexcept {
  if (buffer.empty()) return {};
  std::size_t length = 0;
  write_message(status, [&](std::string_view piece) {
    for (const char letter : piece)
      if (length + 1 < buffer.size()) buffer[length++] = letter;
  });
  buffer[length] = '\0';
  return {buffer.data(), length};
}

}  // namespace windrow
