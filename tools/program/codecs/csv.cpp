/// \file
/// Rows and cells, through libcsv.
#include <csv.h>

#include <memory>

#include "codecs.hpp"

namespace windrow::program {

Failure read_csv_rows(std::string_view text, char separator, const RowReader& take) {
  struct Rows {
    const RowReader& take;
    int line_end;
    std::vector<std::string> cells{};
    Index line = 1;
    Failure failure{};
  } rows{take, text.find('\n') == std::string_view::npos ? '\r' : '\n'};

  const auto end_cell = [](void* cell, std::size_t size, void* context) {
    static_cast<Rows*>(context)->cells.emplace_back(
        std::string_view{static_cast<const char*>(cell), size});
  };
  const auto end_row = [](int terminator, void* context) {
    Rows& all = *static_cast<Rows*>(context);
    if (all.failure.ok()) all.failure = all.take(all.cells, all.line);
    all.cells.clear();
    if (terminator == all.line_end) ++all.line;
  };

  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL | CSV_STRICT_FINI | CSV_STRICT);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> release{&parser, csv_free};
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser, text.size() + 1);  // Its buffer grows in steps of this size.
  const bool is_whole =
      csv_parse(&parser, text.data(), text.size(), end_cell, end_row, &rows) == text.size() &&
      csv_fini(&parser, end_cell, end_row, &rows) == 0;
  WINDROW_TRY(rows.failure);
  if (is_whole) return {};
  return {Error::Damaged,
          "line " + std::to_string(rows.line) + ": a quotation mark is out of place"};
}

}  // namespace windrow::program
