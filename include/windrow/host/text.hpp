/// \file
/// Untrusted names, made safe to put on a terminal or into JSON.
#pragma once

#include <charconv>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <windrow/core/arithmetic.hpp>

namespace windrow::detail {

inline std::span<const Byte> text_bytes(std::string_view text) noexcept {
  return {reinterpret_cast<const Byte*>(text.data()), text.size()};
}

inline std::string_view as_text(std::span<const Byte> bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(min_of(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Trimmed too.
inline std::string lower_case(std::string_view text) {
  std::string lower{trimmed(text)};
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  return lower;
}

inline std::string hexadecimal(std::uint32_t value, int digits) {
  std::string text;
  while (digits-- > 0) text += "0123456789abcdef"[value >> (4 * digits) & 0xF];
  return text;
}

/// A character of UTF-8 text, or one byte that is not part of any.
struct Character {
  char32_t code;
  std::string_view bytes;
  bool valid;
};

/// Removes the first character from `text`, which is not empty.
inline Character take_character(std::string_view& text) noexcept {
  const auto lead = static_cast<Byte>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  Character character{lead, text.substr(0, 1), length == 0};
  if (length >= 2 && length <= 4 && length <= text.size()) {
    constexpr char32_t least[] = {0x80, 0x800, 0x10000};
    char32_t code = lead & (0x7FU >> length);
    bool continued = true;
    for (const char next : text.substr(1, length - 1)) {
      continued = continued && (next & 0xC0) == 0x80;
      code = code << 6 | static_cast<char32_t>(next & 0x3F);
    }
    if (continued && code >= least[length - 2] && code <= 0x10FFFF && code >> 11 != 0x1B)
      character = {code, text.substr(0, length), true};
  }
  text.remove_prefix(character.bytes.size());
  return character;
}

inline void append_utf8(std::string& text, char32_t code) {
  int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((more == 0 ? 0 : 0xFF80U >> more) | code >> (6 * more));
  while (more-- > 0) text += static_cast<char>(0x80 | (code >> (6 * more) & 0x3F));
}

/// If `code` and `low` are a UTF-16 surrogate pair, makes `code` the character they stand for.
constexpr bool join_surrogates(char32_t& code, char32_t low) noexcept {
  if (code >> 10 != 0x36 || low >> 10 != 0x37) return false;
  code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
  return true;
}

/// Controls, line separators, changes of direction, and the two that XML forbids.
constexpr bool is_control(char32_t code) noexcept {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

/// Valid UTF-8 on one line: controls and stray bytes are spelled `\x1b`.
inline std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.valid && !is_control(character.code))
      safe += character.bytes;
    else
      for (const Byte byte : text_bytes(character.bytes))
        safe.append("\\x") += hexadecimal(byte, 2);
  }
  return safe;
}

/// `printable`, in quotes and cut short, for a message.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  return '"' + printable(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

/// A JSON string with its quotes. Stray bytes become U+FFFD.
inline std::string json_string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.code == '"' || character.code == '\\') json += '\\';
    if (character.valid && !is_control(character.code))
      json += character.bytes;
    else
      json.append("\\u") += hexadecimal(character.valid ? character.code : 0xFFFD, 4);
  }
  return json + '"';
}

/// The shortest digits that read back as `value`, in any locale. JSON has only null for the rest.
inline std::string json_number(double value) {
  if (!std::isfinite(value)) return "null";
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, value).ptr};
}

}  // namespace windrow::detail
