/// \file
/// Tells a model's format by its content, and reads it into a graph.
#pragma once

#include <windrow/formats/armnn/reader.hpp>
#include <windrow/formats/tflite/reader.hpp>

namespace windrow::detail {

/// Ignores letter case.
constexpr bool starts_with(std::span<const Byte> bytes, std::string_view prefix) noexcept {
  if (bytes.size() < prefix.size()) return false;
  for (std::size_t i = 0; i < prefix.size(); ++i)
    if ((bytes[i] | 0x20) != (static_cast<Byte>(prefix[i]) | 0x20)) return false;
  return true;
}

/// What a file that is no model is, as far as the usual failed downloads go.
constexpr Error identify_other_file(std::span<const Byte> file) noexcept {
  if (file.empty()) return Error::EmptyFile;
  if (starts_with(file, "\x1F\x8B")) return Error::Gzip;
  if (starts_with(file, "PK\3\4")) return Error::Zip;
  // Past white space and a byte-order mark.
  while (!file.empty() && (file[0] <= ' ' || file[0] > '~')) file = file.subspan(1);
  if (starts_with(file, "version https://git-lfs")) return Error::GitLfsPointer;
  if (starts_with(file, "<!") || starts_with(file, "<h")) return Error::WebPage;
  return Error::UnknownFormat;
}

constexpr void read_file(GraphWriter& writer, std::span<const Byte> file) noexcept {
  fb::Reader reader{file};
  const fb::Table root = reader.root();
  Format& format = writer.graph().format;
  if (reader.has_identifier("TFL3") || reader.has_identifier("CIR0")) {
    format = file[4] == 'T' ? Format::Tflite : Format::Circle;
    tflite::Reader{writer, file, root, format}.read();
  } else if (reader.has_identifier("ARMN") || armnn::has_armnn_structure(root)) {
    format = Format::Armnn;
    armnn::Reader{writer, file, root}.read();
  } else {
    return writer.fail_as_damaged(identify_other_file(file));
  }
  if (!reader.ok()) writer.fail_as_damaged(Error::Damaged);
}

}  // namespace windrow::detail
