#include "c_array.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <windrow/host/text.hpp>

namespace windrow::program {
namespace {

/// Reads the initialisers of a C file that are lists of bytes.
class ByteInitialisers {
 public:
  explicit ByteInitialisers(std::string_view source) : source_{source}, rest_{source} {}

  /// Moves past the next `=`. False at the end.
  bool find_next() {
    while (skip_space()) {
      if (std::vector<Byte> ignored; rest_[0] == '"')
        read_string(ignored);
      else if (take("="))
        return true;
      else
        rest_.remove_prefix(1);
    }
    return false;
  }

  /// Appends as many bytes as there are. False if they end in something else.
  bool read(std::vector<Byte>& bytes) {
    if (!take("{")) {
      while (skip_space() && rest_[0] == '"')
        if (!read_string(bytes)) return false;
      return take(";");
    }
    while (!take("}"))
      if (!read_number(bytes) || (!take(",") && !rest_.starts_with('}'))) return false;
    return true;
  }

  [[nodiscard]] Failure fault() const {
    if (rest_.empty()) return {Error::Damaged, "is cut off within the model's array"};
    const auto line = 1 + std::count(source_.data(), rest_.data(), '\n');
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" ,\r\n", 1));
    return {Error::Damaged, "line " + std::to_string(line) + ": " + detail::in_quotes(word) +
                                " is not the next byte of the model's array"};
  }

 private:
  void skip_past(std::string_view end, std::size_t from) {
    const std::size_t at = rest_.find(end, from);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
  }

  /// And comments. False at the end.
  bool skip_space() {
    while (!rest_.empty())
      if (rest_.starts_with("/*"))
        skip_past("*/", 2);
      else if (rest_.starts_with("//"))
        rest_.remove_prefix(detail::min_of(rest_.find_first_of("\r\n"), rest_.size()));
      else if (static_cast<Byte>(rest_[0]) <= ' ' || rest_[0] == '\\')
        rest_.remove_prefix(1);
      else
        return true;
    return false;
  }

  bool take(std::string_view token) {
    if (!skip_space() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  /// Appends the byte whose digits follow `skipped` characters, and are at most `longest`.
  bool read_digits(std::vector<Byte>& bytes, std::size_t skipped, int base,
                   std::size_t longest = std::string_view::npos) {
    const std::string_view digits = rest_.substr(skipped, longest);
    int value = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error != std::errc{} || value < -128 || value > 255) return false;
    bytes.push_back(static_cast<Byte>(value));
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return true;
  }

  bool read_number(std::vector<Byte>& bytes) {
    const bool is_hexadecimal = rest_.starts_with("0x") || rest_.starts_with("0X");
    const int base = is_hexadecimal ? 16 : rest_.starts_with('0') ? 8 : 10;
    if (!read_digits(bytes, is_hexadecimal ? 2 : 0, base)) return false;
    if (rest_.starts_with('u') || rest_.starts_with('U')) rest_.remove_prefix(1);
    return true;
  }

  bool read_string(std::vector<Byte>& bytes) {
    constexpr std::string_view escapes = "abfnrtv", escaped = "\a\b\f\n\r\t\v";
    rest_.remove_prefix(1);
    while (rest_.size() > 1 && rest_[0] != '"' && rest_[0] != '\n') {
      if (rest_[0] != '\\') {
        bytes.push_back(static_cast<Byte>(rest_[0]));
        rest_.remove_prefix(1);
      } else if (rest_[1] == 'x' || (rest_[1] >= '0' && rest_[1] <= '7')) {
        if (!(rest_[1] == 'x' ? read_digits(bytes, 2, 16) : read_digits(bytes, 1, 8, 3)))
          return false;
      } else {
        const std::size_t known = escapes.find(rest_[1]);
        bytes.push_back(static_cast<Byte>(known < escapes.size() ? escaped[known] : rest_[1]));
        rest_.remove_prefix(2);
      }
    }
    return rest_.starts_with('"') && take("\"");
  }

  std::string_view source_;
  std::string_view rest_;
};

bool starts_as_model(std::span<const Byte> bytes) {
  const std::string_view identifier = bytes.size() < 8 ? "" : detail::as_text(bytes).substr(4, 4);
  return identifier == "TFL3" || identifier == "CIR0" || identifier == "ARMN";
}

}  // namespace

Result<std::vector<Byte>, Failure> model_in_source(std::string_view source) {
  std::optional<std::vector<Byte>> model;
  for (ByteInitialisers initialisers{source}; initialisers.find_next();) {
    std::vector<Byte> bytes;
    const bool is_whole = initialisers.read(bytes);
    if (!starts_as_model(bytes)) continue;
    if (!is_whole) return initialisers.fault();
    if (model && *model != bytes)
      return Failure{Error::Repeated, "holds several models; put each in a file of its own"};
    model = std::move(bytes);
  }
  if (model) return std::move(*model);
  return Failure{Error::UnknownFormat, "is C source, but none of its arrays holds a model"};
}

}  // namespace windrow::program
