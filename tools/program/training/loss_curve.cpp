#include "loss_curve.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace windrow::program {
namespace {

/// 1, 2 or 5 times a power of ten, that cuts `range` into at most eight parts.
double tick_for(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 8)));
  for (const double factor : {1, 2, 5})
    if (range <= 8 * factor * power) return factor * power;
  return 10 * power;
}

class LossCurve {
 public:
  explicit LossCurve(const Record& record)
      : epochs_{static_cast<double>(record.epochs)},
        training_{points_of(record.training)},
        validation_{points_of(record.validation)} {
    for (const auto* line : {&training_, &validation_})
      for (const Point& point : *line)
        low_ = std::min(low_, point.loss), high_ = std::max(high_, point.loss);
    tick_ = tick_for(high_ > low_ ? high_ - low_ : 1);
    low_ = std::floor(low_ / tick_) * tick_;
    high_ = std::max(std::ceil(high_ / tick_) * tick_, low_ + tick_);
  }

  std::string draw() {
    out_ << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" << left + width + 30
         << R"(" height=")" << top + height + 50 << R"(" font-family="sans-serif" font-size="12">)"
         << "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";
    label(left, 24, R"(font-size="15" font-weight="bold")", "Loss");
    draw_axes();
    draw_line(training_, "#1f6fb2", "training", left + 60);
    if (!validation_.empty()) draw_line(validation_, "#d9730d", "validation", left + 130);
    out_ << "</svg>\n";
    return out_.str();
  }

 private:
  static constexpr double left = 70, top = 44, width = 620, height = 320;

  struct Point {
    double epoch;
    double loss;
  };

  /// Each point stands at the last of the values whose mean it is.
  [[nodiscard]] std::vector<Point> points_of(const Series& series) const {
    std::vector<Point> points;
    for (std::uint64_t first = 0; first < series.count; first += series.stride) {
      const std::uint64_t end = std::min(first + series.stride, series.count);
      points.push_back({epochs_ * static_cast<double>(end) / static_cast<double>(series.count),
                        series.sums[first / series.stride] / static_cast<double>(end - first)});
    }
    return points;
  }

  [[nodiscard]] double x_of(double epoch) const { return left + width * epoch / epochs_; }
  [[nodiscard]] double y_of(double loss) const {
    return top + height * (high_ - loss) / (high_ - low_);
  }

  void label(double x, double y, const std::string& style, const auto& content) {
    out_ << "<text x=\"" << x << "\" y=\"" << y << "\" " << style << '>' << content << "</text>\n";
  }

  void draw_axes() {
    const char* const centred = R"(text-anchor="middle")";
    for (int i = 0; low_ + (i - 0.5) * tick_ < high_; ++i) {
      const double loss = low_ + i * tick_;
      out_ << "<path d=\"M" << left << ' ' << y_of(loss) << 'h' << width
           << "\" stroke=\"#ddd\"/>\n";
      label(left - 8, y_of(loss) + 4, R"(text-anchor="end")", loss);
    }
    const double step = std::max(tick_for(epochs_), 1.0);
    for (int i = 0; i * step <= epochs_; ++i)
      label(x_of(i * step), top + height + 18, centred, i * step);
    label(left + width / 2, top + height + 38, centred, "epochs");
  }

  void draw_line(const std::vector<Point>& points, const std::string& colour, const char* name,
                 double legend) {
    label(legend, 24, "fill=\"" + colour + '"', name);
    out_ << R"(<polyline fill="none" stroke-width="1.5" stroke=")" << colour << R"(" points=")";
    for (const Point& point : points) out_ << x_of(point.epoch) << ',' << y_of(point.loss) << ' ';
    out_ << "\"/>\n";
    if (points.empty()) return;
    out_ << R"(<circle r="3" fill=")" << colour << R"(" cx=")" << x_of(points.back().epoch)
         << R"(" cy=")" << y_of(points.back().loss) << "\"/>\n";
  }

  double epochs_;
  std::vector<Point> training_;
  std::vector<Point> validation_;
  double low_ = 0;
  double high_ = 0;
  double tick_ = 1;
  std::ostringstream out_;
};

}  // namespace

std::string loss_curve(const Record& record) { return LossCurve{record}.draw(); }

}  // namespace windrow::program
