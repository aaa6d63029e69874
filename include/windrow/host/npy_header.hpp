/// \file
/// The header of a .npy file: a Python dictionary, read as text and never evaluated.
#pragma once

#include <charconv>
#include <string>
#include <windrow/core/bytes.hpp>
#include <windrow/host/failure.hpp>
#include <windrow/host/text.hpp>
#include <windrow/tensor/shape.hpp>

namespace windrow::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// A NumPy number type.
struct NpyType {
  char kind = 0;  ///< b, i, u, f or c.
  Index size = 0;
  bool big_endian = false;

  [[nodiscard]] std::string name() const {
    if (kind == 'b') return "bool";
    if (kind == 'c') return "complex" + std::to_string(8 * size);
    return (kind == 'f' ? "float" : kind == 'u' ? "uint" : "int") + std::to_string(8 * size);
  }
  bool operator==(const NpyType&) const = default;
};

constexpr NpyType npy_type(DataType type) noexcept {
  // The names' initials are NumPy's kinds.
  return {.kind = name_of(type)[0], .size = size_of(type)};
}

struct NpyHeader {
  NpyType type;
  bool fortran_order = false;
  Shape shape;
  std::span<const Byte> data;  ///< Exactly the elements.
};

/// Reads the few Python literals that a header holds.
class PythonText {
 public:
  explicit PythonText(std::string_view text) : rest_{text} {}

  bool at_end() {
    rest_.remove_prefix(min_of(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view token) {
    if (at_end() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool take_string(std::string_view& value) {
    take("u");  // Python 2.
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) return false;
    value = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return true;
  }

  bool take_bool(bool& value) {
    value = take("True");
    return value || take("False");
  }

  bool take_shape(Shape& shape) {
    shape = {};
    if (!take("(")) return false;
    while (!take(")")) {
      Index extent = highest<Index>;  // What an extent that overflows is left as.
      const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent).ptr;
      if (end == rest_.data() || extent < 0) return false;
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      shape.push_back(extent);
      take("L");  // Python 2.
      if (!take(",")) return take(")");
    }
    return true;
  }

 private:
  std::string_view rest_;
};

inline Result<NpyType, Failure> parse_npy_type(std::string_view descr) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const std::string_view known :
       {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"})
    if (code == known) return NpyType{code[0], code[1] - '0', descr[0] == '>' && code[1] != '1'};
  if (code == "c8" || code == "c16") return NpyType{'c', code == "c8" ? 8 : 16, descr[0] == '>'};

  const char* content = "values of an unknown type";
  switch (code.empty() ? '\0' : code[0]) {
    case 'O': content = "pickled Python objects, which are never loaded"; break;
    case 'c':
    case 'f': content = "long doubles, whose format depends on the machine"; break;
    case 'S':
    case 'U': content = "text"; break;
    case 'M':
    case 'm': content = "dates or durations"; break;
    default: break;
  }
  return Failure{Error::UnsupportedType, "holds " + std::string{content} + " (dtype '" +
                                             printable(descr.substr(0, 32)) + "')"};
}

inline Result<NpyHeader, Failure> parse_npy_dictionary(PythonText text) {
  Failure damaged{Error::Damaged, "the .npy header is damaged"};
  NpyHeader header;
  std::string_view descr;
  bool has_order = false;
  bool has_shape = false;
  if (!text.take("{")) return damaged;
  while (!text.take("}")) {
    std::string_view key;
    if (!text.take_string(key) || !text.take(":")) return damaged;
    if (key == "descr" && text.take("["))
      return Failure{Error::UnsupportedType, "holds records (a structured dtype), not numbers"};
    const bool understood = key == "descr" ? text.take_string(descr)
                            : key == "fortran_order"
                                ? text.take_bool(header.fortran_order)
                                : key == "shape" && text.take_shape(header.shape);
    if (!understood) return damaged;
    has_order = has_order || key == "fortran_order";
    has_shape = has_shape || key == "shape";
    text.take(",");
  }
  if (!text.at_end() || descr.empty() || !has_order || !has_shape) return damaged;
  const auto type = parse_npy_type(descr);
  WINDROW_TRY(type);
  header.type = *type;
  return header;
}

/// Says what a file without the magic is instead.
inline Failure not_npy(std::string_view file) {
  if (file.empty()) return Failure{Error::EmptyFile, "is empty"};
  if (file.starts_with("PK\3\4") || file.starts_with("PK\5\6"))
    return Failure{Error::Zip, "is a .npz or zip archive; save one array with numpy.save"};
  if (file.starts_with("\x1F\x8B")) return Failure{Error::Gzip, "is gzip-compressed"};
  if (file.starts_with("version https://git-lfs"))
    return Failure{Error::GitLfsPointer, "is a Git LFS pointer; run git lfs pull"};
  if (file.starts_with("\x80"))
    return Failure{Error::UnknownFormat, "looks like a pickle, which is never loaded"};
  return Failure{Error::UnknownFormat, "is not a .npy file"};
}

inline Result<NpyHeader, Failure> parse_npy_header(std::span<const Byte> file) {
  if (!as_text(file).starts_with(npy_magic)) return not_npy(as_text(file));
  Failure cut{Error::Damaged, "is truncated within the .npy header"};
  if (file.size() < 12) return cut;
  const Byte version = file[6];
  if (version < 1 || version > 3)
    return Failure{Error::Unsupported, "has unknown .npy version " + std::to_string(version)};
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t length =
      version == 1 ? load<std::uint16_t>(&file[8]) : load<std::uint32_t>(&file[8]);
  if (length > file.size() - start) return cut;

  auto header = parse_npy_dictionary(PythonText{as_text(file.subspan(start, length))});
  WINDROW_TRY(header);
  // Checked for the widest element, so that no conversion can overflow.
  if (const Status status = header->shape.check(sizeof(std::int64_t)); !status)
    return Failure{status.error, status.subject == Subject::Rank
                                     ? "has more than " + std::to_string(max_rank) + " axes"
                                     : "has a shape that is too large"};
  header->data = file.subspan(start + length);
  const auto promised = static_cast<std::size_t>(header->shape.size() * header->type.size);
  if (header->data.size() != promised)
    return Failure{
        Error::Damaged,
        std::string{header->data.size() < promised ? "is truncated" : "holds more than one array"} +
            ": the header promises " + std::to_string(promised) + " bytes, and " +
            std::to_string(header->data.size()) + " follow"};
  return header;
}

}  // namespace windrow::detail
