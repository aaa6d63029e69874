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
  using namespace std::string_view_literals;
  if (file.empty()) return Error::EmptyFile;
  if (starts_with(file, "\x1F\x8B"sv)) return Error::Gzip;
  if (starts_with(file, "PK\3\4"sv)) return Error::Zip;
  // Past white space and a byte-order mark.
  while (!file.empty() && (file[0] <= ' ' || file[0] > '~')) file = file.subspan(1);
  if (starts_with(file, "version https://git-lfs"sv)) return Error::GitLfsPointer;
  if (starts_with(file, "<!"sv) || starts_with(file, "<h"sv)) return Error::WebPage;
  return Error::UnknownFormat;
}

/// Reads a file in one of the listed formats, and links the readers of no other.
template <Format... formats>
constexpr void read_file_in(GraphWriter& writer, std::span<const Byte> file,
                            tflite::Choice choice = {}) noexcept {
  using namespace std::string_view_literals;
  constexpr auto reads = [](Format format) { return ((format == formats) || ...); };
  writer.begin_file();
  fb::Reader reader{file};
  const fb::Table root = reader.root();
  Format& format = writer.graph().format;
  if (reader.has_identifier("TFL3"sv))
    format = Format::Tflite;
  else if (reader.has_identifier("CIR0"sv))
    format = Format::Circle;
  else if (reader.has_identifier("ARMN"sv) ||
           (reads(Format::Armnn) && armnn::has_armnn_structure(root)))
    format = Format::Armnn;
  else
    return writer.fail_as_damaged(Error::UnknownFormat);

  if (!reads(format)) return writer.fail_as_damaged(Error::OtherFormat);
  if constexpr (reads(Format::Armnn))
    if (format == Format::Armnn) armnn::Reader{writer, file, root}.read();
  if constexpr (reads(Format::Tflite) || reads(Format::Circle))
    if (format != Format::Armnn)
      tflite::Reader<reads(Format::Circle)>{writer, {file, root, format, choice}}.read();
  if (!reader.ok()) writer.fail_as_damaged(Error::Damaged);
}

constexpr void read_file(GraphWriter& writer, std::span<const Byte> file,
                         tflite::Choice choice = {}) noexcept {
  read_file_in<Format::Tflite, Format::Circle, Format::Armnn>(writer, file, choice);
  if (writer.status().error == Error::UnknownFormat)
    writer.fail_as_damaged(identify_other_file(file));
}

}  // namespace windrow::detail
