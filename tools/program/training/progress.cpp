#include "progress.hpp"

#include <unistd.h>

#include <cmath>
#include <iostream>
#include <utility>

namespace windrow::program {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

std::string duration_text(double seconds) {
  const auto whole = std::llround(std::ceil(seconds));
  if (whole < 100) return std::to_string(whole) + " s";
  const auto minutes = (whole + 30) / 60;
  if (minutes < 100) return std::to_string(minutes) + " min";
  return std::to_string(minutes / 60) + " h " + std::to_string(minutes % 60) + " min";
}

}  // namespace

ProgressLine::ProgressLine(double share) : first_share_{share} {}

void ProgressLine::show(double share, const std::string& text) {
  if (isatty(STDERR_FILENO) == 0 || share <= first_share_) return;
  constexpr std::size_t width = 20;
  std::string bar(static_cast<std::size_t>(share * width), '#');
  bar.resize(width, '-');
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  const double left = spent.count() * (1 - share) / (share - first_share_);
  std::cout.flush();
  std::cerr << erase_line + ("[" + bar + "] " + text + ", " + duration_text(left) + " left");
  is_shown_ = true;
}

void ProgressLine::erase() {
  if (std::exchange(is_shown_, false)) std::cerr << erase_line;
}

}  // namespace windrow::program
