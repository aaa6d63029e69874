/// \file
/// What a model can be loaded from: a file's bytes, a `GraphBuilder` or a `Chain`.
#pragma once

#include <windrow/exec/memory.hpp>
#include <windrow/formats/signatures.hpp>
#include <windrow/graph/wiring.hpp>

namespace windrow {

/// The bytes of a .tflite, .circle or .armnn file; a `FileSignature`; a `GraphBuilder`; or a
/// `Chain`.
template <typename Source>
concept ModelSource = detail::ByteRange<const std::remove_reference_t<Source>> ||
    requires(const Source& source, detail::GraphWriter& writer) {
  source.write_to(writer);
};

/// A file's bytes as a source that accepts only these formats, so that firmware links no other
/// reader: `load_model(FileIn<Format::Tflite>{bytes}, ...)`.
template <Format... formats>
struct FileIn {
  std::span<const Byte> bytes;

  /// \cond
  constexpr void write_to(detail::GraphWriter& writer) const noexcept {
    detail::read_file_in<formats...>(writer, bytes);
  }
  /// \endcond
};

namespace detail {

template <ModelSource Source>
constexpr void write_source(GraphWriter& writer, const Source& source) noexcept {
  if constexpr (!ByteRange<const Source>) {
    source.write_to(writer);
  } else if constexpr (std::is_convertible_v<const Source&, std::span<const Byte>>) {
    read_file(writer, source);
  } else {
    const std::span bytes{source};
    read_file(writer, {reinterpret_cast<const Byte*>(bytes.data()), bytes.size()});
  }
}

/// Counts the rows of a graph whose tables have no room; or fills, checks and orders one whose
/// tables have the room that was counted.
template <ModelSource Source>
constexpr void read_graph(const Source& source, const OperatorSet& operators, Graph& graph,
                          bool counting, ReadProgress& progress, Status& status) noexcept {
  GraphWriter writer{graph, operators, counting, progress, status};
  write_source(writer, source);
  if (!counting && writer.once(graph.edges.capacity)) {
    writer.finish();
    if (writer.ok()) Wiring{graph, writer.refusal()}.run();
  }
}

template <ModelSource Source>
WINDROW_NOINLINE void read_at_once(const Source& source, const OperatorSet& operators, Graph& graph,
                                   bool counting, Status& status) noexcept {
  ReadProgress progress;
  read_graph(source, operators, graph, counting, progress, status);
}

}  // namespace detail
}  // namespace windrow
