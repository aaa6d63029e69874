/// \file
/// Observers that keep what runs report: a trace, the time by operator, and each tensor's range.
/// Each goes on recording over any number of runs, and keeps its own copies of names.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <string>
#include <vector>
#include <windrow/exec/observer.hpp>
#include <windrow/host/text.hpp>

namespace windrow {

/// Gives the time since any fixed moment.
using Clock = std::chrono::nanoseconds (*)();

namespace detail {

inline std::chrono::nanoseconds steady_time() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

/// The operator's name, and for a fused group how many other steps ran with it.
inline std::string step_label(const Event& event) {
  std::string label{event.operator_name};
  return event.fused == 1 ? label : label + " +" + std::to_string(event.fused - 1) + " fused";
}

}  // namespace detail

/// Records runs and their steps, for `ExecutionOptions::trace`.
class TraceRecorder {
 public:
  explicit TraceRecorder(Clock clock = detail::steady_time) : clock_{clock} {}

  void operator()(const Event& event) {
    switch (event.kind) {
      case Event::Kind::RunBegin: run_ = begin({.label = "execute"}); break;
      case Event::Kind::StepBegin:
        begin({detail::step_label(event), std::string{event.name.view()}, event.node, true});
        break;
      case Event::Kind::StepEnd: spans_.back().end = clock_(); break;
      case Event::Kind::RunEnd: spans_[run_].end = clock_(); break;
      default: break;
    }
  }

  /// Chrome's trace event format, for Perfetto.
  [[nodiscard]] std::string json() const {
    std::string text = R"({"displayTimeUnit": "ns", "traceEvents": [)";
    for (const Span& span : spans_) {
      text += &span == spans_.data() ? "\n" : ",\n";
      text += R"(  {"ph": "X", "pid": 1, "tid": 1, "name": )" + detail::json_string(span.label) +
              R"(, "ts": )" + microseconds(span.start - spans_[0].start) + R"(, "dur": )" +
              microseconds(span.end - span.start);
      if (span.is_step)
        text += R"(, "args": {"node": )" + std::to_string(span.node) + R"(, "result": )" +
                detail::json_string(span.result) + "}";
      text += "}";
    }
    return text + "\n]}\n";
  }

 private:
  struct Span {
    std::string label;
    std::string result{};
    Index node = -1;
    bool is_step = false;
    std::chrono::nanoseconds start{};
    std::chrono::nanoseconds end{};
  };

  /// Reads the clock last, so that keeping the record is not timed.
  std::size_t begin(Span span) {
    Span& kept = spans_.emplace_back(std::move(span));
    kept.end = kept.start = clock_();
    return spans_.size() - 1;
  }

  static std::string microseconds(std::chrono::nanoseconds time) {
    return detail::json_number(static_cast<double>(time.count()) / 1000);
  }

  Clock clock_;
  std::vector<Span> spans_;
  std::size_t run_ = 0;
};

/// Adds up time by operator, for `ExecutionOptions::profile`.
class ProfileRecorder {
 public:
  /// The total for one operator. A fused group counts as one call, of "ADD +2 fused", say.
  struct Row {
    std::string name;
    Index calls = 0;
    std::chrono::nanoseconds time{};
  };

  explicit ProfileRecorder(Clock clock = detail::steady_time) : clock_{clock} {}

  void operator()(const Event& event) {
    if (event.kind == Event::Kind::StepBegin) start_ = clock_();
    if (event.kind != Event::Kind::StepEnd) return;
    const auto time = clock_() - start_;
    const std::string name = detail::step_label(event);
    auto row =
        std::find_if(rows_.begin(), rows_.end(), [&](const Row& r) { return r.name == name; });
    if (row == rows_.end()) row = rows_.insert(row, {name});
    ++row->calls;
    row->time += time;
  }

  /// The slowest first.
  [[nodiscard]] std::vector<Row> rows() const {
    std::vector<Row> sorted = rows_;
    std::sort(sorted.begin(), sorted.end(),
              [](const Row& a, const Row& b) { return a.time > b.time; });
    return sorted;
  }

 private:
  Clock clock_;
  std::chrono::nanoseconds start_{};
  std::vector<Row> rows_;
};

/// Records the range of every input and every node's result, for `ExecutionOptions::dump_minmax`.
class MinMaxRecorder {
 public:
  /// In real numbers, also for a quantised tensor. With no finite value, `low > high`.
  struct Row {
    Index node = -1;  ///< The node that wrote it; -1 for an input.
    std::string name;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    Index not_finite = 0;  ///< NaNs and infinities, which are left out of the range.
  };

  void operator()(const Event& event) {
    if (event.kind != Event::Kind::Tensor) return;
    Row& row = rows_.try_emplace(event.tensor, Row{event.node, std::string{event.name.view()}})
                   .first->second;
    if (event.layout.size() == 0) return;
    visit_element(event.info.type, [&]<typename T>(T) {
      using Stored = std::conditional_t<std::is_same_v<T, bool>, Byte, T>;  // A file's may be 2.
      include(row, static_cast<const Stored*>(event.data), event, 0);
    });
  }

  /// By tensor index.
  [[nodiscard]] const std::map<Index, Row>& rows() const noexcept { return rows_; }

  /// A list of `{"tensor", "node", "name", "min", "max", "not_finite"}`. An empty range is null.
  [[nodiscard]] std::string json() const {
    std::string text = "[";
    for (const auto& [tensor, row] : rows_) {
      text += text.size() == 1 ? "\n" : ",\n";
      text += R"(  {"tensor": )" + std::to_string(tensor) + R"(, "node": )" +
              std::to_string(row.node) + R"(, "name": )" + detail::json_string(row.name) +
              R"(, "min": )" + detail::json_number(row.low) + R"(, "max": )" +
              detail::json_number(row.high) + R"(, "not_finite": )" +
              std::to_string(row.not_finite) + "}";
    }
    return text + "\n]\n";
  }

 private:
  template <typename T>
  static void include(Row& row, const T* first, const Event& event, Index axis) {
    if (axis < event.layout.rank()) {
      for (Index i = 0; i < event.layout.extent(axis); ++i)
        include(row, first + i * event.layout.stride(axis), event, axis + 1);
      return;
    }
    double real = 0;
    if constexpr (std::is_same_v<T, Float16>)
      real = detail::widen(*first);
    else if constexpr (std::is_same_v<T, Complex64>)
      real = std::hypot(double(first->real), double(first->imag));
    else
      real = static_cast<double>(*first);
    if (const Quantization quantization = event.info.quantization; quantization.is_quantized())
      real = quantization.scale * (real - quantization.zero_point);
    if (!std::isfinite(real)) return void(++row.not_finite);
    row.low = detail::min_of(row.low, real);
    row.high = detail::max_of(row.high, real);
  }

  std::map<Index, Row> rows_;
};

}  // namespace windrow
