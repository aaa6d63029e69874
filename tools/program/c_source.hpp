/// \file
/// Bytes and text, spelled for a C or C++ compiler.
#pragma once

#include <windrow/host/text.hpp>

namespace windrow::program {

/// A braced list, sixteen to a line.
inline std::string byte_list(std::span<const Byte> bytes) {
  std::string list = "{";
  for (std::size_t i = 0; i < bytes.size(); ++i)
    list.append(i % 16 == 0 ? "\n    0x" : " 0x").append(detail::hexadecimal(bytes[i], 2)) += ',';
  return list + "\n}";
}

/// In ASCII, with nothing that could end the literal or make a trigraph. The escapes are octal,
/// since a hexadecimal one would swallow the digits that follow it.
inline std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const Byte byte : detail::text_bytes(text)) {
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?') {
      literal += static_cast<char>(byte);
      continue;
    }
    literal += '\\';
    for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (byte >> shift & 7));
  }
  return literal + '"';
}

/// The shortest digits that read back as this finite value.
inline std::string float_literal(float value) {
  char digits[32];
  const std::string literal{digits, std::to_chars(digits, digits + sizeof digits, value).ptr};
  return literal + (literal.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

}  // namespace windrow::program
