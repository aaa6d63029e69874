/// \file
/// A small strict JSON reader, for an nnpackage's MANIFEST. It takes text as editors save it:
/// UTF-8 or UTF-16, with or without a byte-order mark, with any line ends.
#pragma once

#include <charconv>
#include <string>
#include <vector>
#include <windrow/host/failure.hpp>
#include <windrow/host/text.hpp>

namespace windrow::detail {

struct Json {
  enum class Kind : std::uint8_t { Null, Boolean, Number, String, List, Object };

  Kind kind = Kind::Null;
  std::string key;          ///< Of an object's member.
  std::string text;         ///< A string's content; a number or boolean as it was written.
  std::vector<Json> items;  ///< A list's elements, or an object's members in order.
};

/// `file` as UTF-8 without a byte-order mark. JSON starts with ASCII, so a zero tells UTF-16.
inline std::string to_utf8(std::string_view file) {
  if (file.starts_with("\xEF\xBB\xBF")) return std::string{file.substr(3)};
  if (file.size() < 2 || file.size() % 2 != 0) return std::string{file};
  const bool big = file.starts_with("\xFE\xFF") || file[0] == 0;
  if (!big && !file.starts_with("\xFF\xFE") && file[1] != 0) return std::string{file};

  const auto unit = [big, bytes = text_bytes(file)](std::size_t at) {
    return static_cast<char32_t>(bytes[at + (big ? 0 : 1)] << 8 | bytes[at + (big ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = unit(0) == 0xFEFF ? 2 : 0; at < file.size(); at += 2) {
    char32_t code = unit(at);
    if (at + 2 < file.size() && join_surrogates(code, unit(at + 2))) at += 2;
    append_utf8(text, code);
  }
  return text;
}

class JsonParser {
 public:
  static constexpr int max_depth = 64;

  explicit JsonParser(std::string_view text) : text_{text} {}

  Result<Json, Failure> parse() {
    Json root;
    if (value(root, 0) && (peek() == end || expected("the end of the text"))) return root;
    std::size_t line = 1;
    for (std::size_t i = 0; i < at_; ++i)
      if (text_[i] == '\n' || (text_[i] == '\r' && text_.substr(i + 1, 1) != "\n")) ++line;
    const std::string_view rest = text_.substr(at_, 20);
    const std::string found =
        rest.empty() ? "the end" : in_quotes(rest.substr(0, rest.find_first_of("\r\n")));
    return Failure{Error::Damaged, "line " + std::to_string(line) + ": not JSON: expected " +
                                       expected_ + ", found " + found};
  }

 private:
  static constexpr int end = -1;

  /// The next character that is not white space.
  int peek() {
    while (skip(" \t\r\n")) continue;
    return at_ == text_.size() ? end : static_cast<Byte>(text_[at_]);
  }

  /// Passes the next character if it is one of these.
  bool skip(std::string_view characters) {
    if (at_ == text_.size() || characters.find(text_[at_]) == std::string_view::npos) return false;
    ++at_;
    return true;
  }

  bool take(std::string_view token) {
    if (peek() == end || !text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  bool expected(const char* what) {
    expected_ = what;
    return false;
  }

  bool value(Json& json, int depth) {
    if (depth > max_depth) return expected("less nesting");
    if (take("[")) return items(json, Json::Kind::List, depth);
    if (take("{")) return items(json, Json::Kind::Object, depth);
    if (take("null")) return true;
    json.kind = Json::Kind::String;
    if (peek() == '"') return string(json.text);
    const std::size_t start = at_;
    json.kind = take("true") || take("false") ? Json::Kind::Boolean : Json::Kind::Number;
    if (json.kind == Json::Kind::Number && !number()) return expected("a value");
    json.text = text_.substr(start, at_ - start);
    return true;
  }

  bool items(Json& json, Json::Kind kind, int depth) {
    json.kind = kind;
    const bool is_object = kind == Json::Kind::Object;
    if (take(is_object ? "}" : "]")) return true;
    do {
      if (peek() == '}' || peek() == ']') return expected("another item after the comma");
      Json& item = json.items.emplace_back();
      if (is_object && !(string(item.key) && (take(":") || expected("':'")))) return false;
      if (!value(item, depth + 1)) return false;
    } while (take(","));
    return take(is_object ? "}" : "]") || expected(is_object ? "',' or '}'" : "',' or ']'");
  }

  bool digits() {
    const std::size_t start = at_;
    while (skip("0123456789")) continue;
    return at_ > start;
  }

  bool number() {
    skip("-");
    if (!skip("0") && !digits()) return false;
    if (skip(".") && !digits()) return false;
    if (!skip("eE")) return true;
    skip("+-");
    return digits();
  }

  bool string(std::string& text) {
    if (!take("\"")) return expected("a string in straight double quotes");
    while (!skip("\"")) {
      if (at_ == text_.size() || static_cast<Byte>(text_[at_]) < 0x20)
        return expected("a closing quote");
      if (text_[at_] != '\\')
        text += text_[at_++];
      else if (!escape(text))
        return expected("an escape after '\\' (write paths with '/')");
    }
    return true;
  }

  bool escape(std::string& text) {
    if (char32_t code = 0; code_unit(code)) {
      if (char32_t low = 0; code >> 11 == 0x1B && !(code_unit(low) && join_surrogates(code, low)))
        return false;
      append_utf8(text, code);
      return true;
    }
    constexpr std::string_view letters = "\"\\/bfnrt";
    ++at_;
    if (!skip(letters)) return false;
    text += "\"\\/\b\f\n\r\t"[letters.find(text_[at_ - 1])];
    return true;
  }

  /// A backslash, `u` and four hexadecimal digits.
  bool code_unit(char32_t& code) {
    const std::string_view escape = text_.substr(at_, 6);
    if (escape.size() < 6 || !escape.starts_with("\\u")) return false;
    std::uint16_t unit = 0;
    if (std::from_chars(&escape[2], &escape[5] + 1, unit, 16).ptr != &escape[5] + 1) return false;
    at_ += escape.size();
    code = unit;
    return true;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  const char* expected_ = "";
};

inline Result<Json, Failure> parse_json(std::string_view file) {
  return JsonParser{to_utf8(file)}.parse();
}

}  // namespace windrow::detail
