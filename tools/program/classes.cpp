#include "classes.hpp"

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <tuple>

#include "model.hpp"

namespace windrow::program {
namespace {

/// A line each. Blank ones count, except at the end, since some lists skip classes.
Result<std::vector<std::string>, Failure> read_labels(const Options& options) {
  const auto bytes = read_capped(options.labels, options);
  WINDROW_TRY(bytes);
  std::istringstream lines{std::string{without_byte_order_mark(detail::as_text(*bytes))}};
  if (lines.view().find('\0') != std::string_view::npos)
    return detail::in_file(options.labels, {Error::UnknownFormat, "is not UTF-8 text"});
  std::vector<std::string> labels;
  for (std::string line; std::getline(lines, line);)
    labels.emplace_back(detail::trimmed(line.substr(0, line.find_last_not_of('\r') + 1)));
  while (!labels.empty() && labels.back().empty()) labels.pop_back();
  if (labels.empty()) return detail::in_file(options.labels, {Error::EmptyFile, "is empty"});
  return labels;
}

/// The last axis that is longer than 1.
std::size_t class_count(const Shape& shape) {
  Index axis = shape.rank() - 1;
  while (axis > 0 && shape[axis] == 1) --axis;
  return static_cast<std::size_t>(axis < 0 ? 1 : shape[axis]);
}

std::vector<double> reals_of(const Scores& output) {
  const auto [scale, zero_point] = output.info.quantization;
  const detail::NpyType type = detail::npy_type(output.info.type);
  std::vector<double> reals;
  for (Index i = 0; i < output.info.shape.size(); ++i) {
    const double stored =
        detail::NpyNumber::read(static_cast<const Byte*>(output.data) + i * type.size, type).real;
    reals.push_back(scale != 0 ? scale * (stored - zero_point) : stored);
  }
  return reals;
}

void print_best(std::ostream& out, std::span<const double> scores,
                const std::vector<std::string>& labels, std::size_t top) {
  const auto rank_of = [&](std::size_t i) {
    const bool is_nan = std::isnan(scores[i]);
    return std::tuple{is_nan, is_nan ? 0 : -scores[i], i};
  };
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, rank_of);  // Clang 19 warns inside libstdc++ 12's `stable_sort`.
  for (const std::size_t i : std::span{order}.first(std::min(top, order.size()))) {
    out << std::setw(12) << scores[i] << std::setw(7) << i;
    if (!labels.empty()) out << "  " << detail::printable(labels[i]);
    out << '\n';
  }
}

}  // namespace

Result<std::string, Failure> best_classes(const std::vector<Scores>& outputs,
                                          const Options& options) {
  const auto labels = options.labels.empty() ? std::vector<std::string>{} : read_labels(options);
  WINDROW_TRY(labels);
  std::ostringstream out;
  std::string counts;
  for (const Scores& output : outputs) {
    const std::size_t classes = class_count(output.info.shape);
    counts += (counts.empty() ? "" : " or ") + std::to_string(classes);
    if (!labels->empty() && classes != labels->size()) continue;
    out << output.heading << '\n';
    const std::vector<double> scores = reals_of(output);
    for (std::size_t first = 0; first < scores.size(); first += classes) {
      if (scores.size() > classes) out << "row " << first / classes << '\n';
      print_best(out, std::span{scores}.subspan(first, classes), *labels,
                 options.top != 0 ? options.top : 5);
    }
  }
  if (out.view().empty() && !labels->empty())
    return detail::in_file(
        options.labels,
        {Error::CountMismatch, "has " + std::to_string(labels->size()) +
                                   " labels, but the model has " + counts + " classes"});
  return out.str();
}

}  // namespace windrow::program
