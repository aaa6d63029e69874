/// \file
/// Reads a table of numbers as a model's input, row after row.
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "inputs.hpp"

namespace windrow::program {
namespace {

/// As the last line has it, since titles come first.
char separator_of(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  const std::string_view line = text.substr(text.find_last_of("\r\n") + 1);
  for (const char separator : {';', '\t', ','})
    if (line.find(separator) != std::string_view::npos) return separator;
  return ' ';
}

/// Before version 20, libc++ has no `from_chars` for these. The program keeps the "C" locale.
std::optional<double> double_in(const std::string& cell) {
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(cell.c_str(), &end);
  const bool is_out_of_range = errno == ERANGE && (number == 0 || std::isinf(number));
  const bool is_hexadecimal = cell.find_first_of("xX") != std::string::npos;
  if (cell.empty() || end != cell.data() + cell.size() || is_out_of_range || is_hexadecimal)
    return {};
  return number;
}

std::optional<std::int64_t> integer_in(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  if (error != std::errc{} || end != cell.data() + cell.size()) return {};
  return number;
}

class NumberTable {
 public:
  explicit NumberTable(char separator) : separator_{separator} {}

  Failure add_row(std::vector<std::string>& cells, Index line) {
    if (separator_ == ' ') std::erase(cells, "");
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    // A comment's mark stands alone, unlike that of a spreadsheet's #N/A.
    if (cells.empty() || cells[0] == "#" || cells[0].starts_with("# ")) return {};
    if (columns_ == 0 && is_heading(cells)) {
      has_row_labels_ = cells[0].empty();
      return {};
    }
    if (has_row_labels_) cells.erase(cells.begin());
    const std::string place = "line " + std::to_string(line);
    if (columns_ == 0) columns_ = std::ssize(cells);
    if (std::ssize(cells) != columns_)
      return {Error::CountMismatch, place + " has " + std::to_string(cells.size()) +
                                        " values, and those before it " + std::to_string(columns_)};
    for (const std::string& cell : cells) WINDROW_TRY(add_cell(cell).in(place));
    return {};
  }

  Result<Array, Failure> as_input(const Wanted& wanted) {
    const TensorInfo& info = wanted.info;
    if (reals_.empty()) return Failure{Error::EmptyFile, "holds no numbers"};
    if (!are_integers() && info.quantization.is_quantized())
      return refuse_reals("real numbers", info);
    const auto count = std::ssize(reals_);
    std::optional<Shape> shape = shape_for(count, wanted);
    Index first = 0;
    if (const auto rest = shape_for(count - columns_, wanted);
        rest && count != info.shape.size() && starts_with_column_numbers()) {
      if (shape && rest != info.shape)
        return Failure{Error::CountMismatch,
                       "the first row may be data, or the numbers of the columns; add a heading"};
      shape = rest;
      first = columns_;
    }
    if (!shape)
      return Failure{Error::CountMismatch, "holds " + std::to_string(count / columns_) +
                                               " rows of " + std::to_string(columns_) +
                                               " numbers, which " + type_and_shape(info) +
                                               " does not"};
    const std::span<const Byte> data =
        are_integers() ? bytes_from(integers_, first) : bytes_from(reals_, first);
    return detail::decode_elements({{are_integers() ? 'i' : 'f', 8}, false, *shape, data},
                                   info.type);
  }

 private:
  template <typename Number>
  static std::span<const Byte> bytes_from(const std::vector<Number>& numbers, Index first) {
    const std::span rest{numbers.begin() + first, numbers.end()};
    return {reinterpret_cast<const Byte*>(rest.data()), rest.size_bytes()};
  }

  /// Where semicolons part the cells, a comma is the decimal mark.
  [[nodiscard]] std::optional<double> real_in(std::string cell) const {
    if (separator_ == ';') std::ranges::replace(cell, ',', '.');
    return double_in(cell);
  }

  /// One that has no numbers, or that starts with the empty cell above a column of row labels.
  [[nodiscard]] bool is_heading(const std::vector<std::string>& cells) const {
    Index column = 0;
    const auto counts = [&](const std::string& cell) { return cell == std::to_string(column++); };
    return std::ranges::none_of(cells,
                                [&](const auto& cell) { return real_in(cell).has_value(); }) ||
           (cells[0].empty() && std::all_of(cells.begin() + 1, cells.end(), counts));
  }

  Failure add_cell(const std::string& cell) {
    const std::optional<double> real = real_in(cell);
    if (!real) return {Error::Damaged, detail::in_quotes(cell) + " is not a number"};
    has_points_ |= cell.find('.') != std::string::npos;
    has_commas_ |= cell.find(',') != std::string::npos;
    if (has_points_ && has_commas_)
      return {Error::Damaged, "at " + detail::in_quotes(cell) +
                                  ", both . and , have stood in numbers; use one decimal mark, "
                                  "and none for thousands"};
    reals_.push_back(*real);
    if (const auto integer = integer_in(cell)) integers_.push_back(*integer);
    return {};
  }

  [[nodiscard]] bool are_integers() const { return integers_.size() == reals_.size(); }

  /// As pandas writes them above a table with no names.
  [[nodiscard]] bool starts_with_column_numbers() const {
    for (Index column = 0; column < columns_; ++column)
      if (reals_[static_cast<std::size_t>(column)] != static_cast<double>(column)) return false;
    return true;
  }

  /// A row must be whole inner axes, lest a transposed table pass.
  [[nodiscard]] std::optional<Shape> shape_for(Index count, const Wanted& wanted) const {
    const std::optional<Shape> shape = wanted.shape_for(count);
    if (!shape || std::ranges::find(*shape, count) != shape->end()) return shape;
    Index inner = 1;
    for (Index axis = shape->rank(); axis-- > 0 && inner < columns_;) inner *= (*shape)[axis];
    return inner == columns_ ? shape : std::nullopt;
  }

  char separator_;
  Index columns_ = 0;
  bool has_row_labels_ = false;
  bool has_points_ = false;
  bool has_commas_ = false;
  std::vector<double> reals_;
  std::vector<std::int64_t> integers_;  // Those cells that are, which a double may not hold.
};

}  // namespace

Result<Array, Failure> csv_input(std::string_view text, const Wanted& wanted) {
  if (text.find('\0') != std::string_view::npos)
    return Failure{Error::UnknownFormat, "is not UTF-8 text; save it as \"CSV UTF-8\""};
  text = without_byte_order_mark(text);
  const char separator = separator_of(text);
  NumberTable table{separator};
  WINDROW_TRY(read_csv_rows(text, separator, [&](std::vector<std::string>& cells, Index line) {
    return table.add_row(cells, line);
  }));
  return table.as_input(wanted);
}

}  // namespace windrow::program
