/// \file
/// A line that a terminal shows while training runs.
#pragma once

#include <chrono>
#include <string>

namespace windrow::program {

/// Draws on standard error, and only if that is a terminal.
class ProgressLine {
 public:
  /// `share` of the work was done before this run.
  explicit ProgressLine(double share);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  /// A bar, `text`, and the time left.
  void show(double share, const std::string& text);
  void erase();

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double first_share_;
  bool is_shown_ = false;
};

}  // namespace windrow::program
