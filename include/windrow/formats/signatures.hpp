/// \file
/// The signatures of a .tflite or .circle file: the names under which it offers its subgraphs.
#pragma once

#include <windrow/formats/read_file.hpp>

namespace windrow {

/// Lists a file's signatures. Any other file has none. It views the bytes.
class SignatureList {
 public:
  struct Item {
    Name name{};
    std::uint32_t subgraph = 0;  ///< A file is loaded as subgraph 0, unless a signature is named.
  };

  constexpr explicit SignatureList(std::span<const Byte> file) noexcept : file_{file} {}

  [[nodiscard]] constexpr Index size() const noexcept {
    fb::Reader reader{file_};
    return tables(reader).size();
  }

  /// An index out of range gives an empty item.
  constexpr Item operator[](Index index) const noexcept {
    namespace slot = detail::tflite::signature;
    fb::Reader reader{file_};
    const fb::Table table = tables(reader)[index];
    return {table.string(slot::key), table.get<std::uint32_t>(slot::subgraph_index)};
  }

  /// The index of the first with this name, or -1.
  [[nodiscard]] constexpr Index find(std::string_view name) const noexcept {
    for (Index index = 0, count = size(); index < count; ++index)
      if ((*this)[index].name == name) return index;
    return detail::none;
  }

 private:
  static constexpr fb::Vector<fb::Table> tables(fb::Reader& reader) noexcept {
    if (!reader.has_identifier("TFL3") && !reader.has_identifier("CIR0")) return {};
    return reader.root().vector<fb::Table>(detail::tflite::model::signatures);
  }

  std::span<const Byte> file_;
};

/// One signature of a file, as a source for `load_model` or `StaticModel`. Inputs and outputs are
/// in the order of its subgraph. With no name it is the file's first subgraph.
struct FileSignature {
  std::span<const Byte> bytes;
  std::string_view name{};

  /// \cond
  constexpr void write_to(detail::GraphWriter& writer) const noexcept {
    if (name.empty()) return detail::read_file(writer, bytes);
    const SignatureList list{bytes};
    if (const Index index = list.find(name); index != detail::none)
      detail::read_file(writer, bytes, {list[index].subgraph, index});
    else
      writer.fail(Error::UnknownName, Subject::Signature);
  }
  /// \endcond
};

}  // namespace windrow
