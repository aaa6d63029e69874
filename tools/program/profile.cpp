#include "profile.hpp"

#include <iomanip>
#include <sstream>
#include <windrow/host/recorders.hpp>

#include "workload.hpp"

namespace windrow::program {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;

/// The steps of a run, with their times.
struct Steps {
  std::vector<std::pair<Event, Microseconds>> timed;
  Microseconds total{};
  std::chrono::nanoseconds start{};

  void operator()(const Event& event) {
    if (event.kind == Event::Kind::StepBegin) start = detail::steady_time();
    if (event.kind != Event::Kind::StepEnd) return;
    const Microseconds time = detail::steady_time() - start;
    timed.emplace_back(event, time);
    total += time;
  }

  [[nodiscard]] double percent(Microseconds time) const {
    return total.count() > 0 ? 100 * (time / total) : 0;
  }
};

Result<Steps, Failure> fastest_run(Job& job) {
  constexpr int most_runs = 100;
  constexpr Microseconds enough{200'000};
  Steps fastest;
  Microseconds spent{};
  for (int run = 0; run < most_runs && spent < enough; ++run) {
    Steps steps;
    job.session().options() = {.profile = true, .observer = steps};
    const Failure failure = job.execute();
    job.session().options() = {};
    WINDROW_TRY(failure);
    spent += steps.total;
    if (run == 0 || steps.total < fastest.total) fastest = std::move(steps);
  }
  return fastest;
}

/// A row for each node that has steps, or for each fused group.
void print_layers(const Steps& steps, const Workload& workload, std::ostream& out) {
  out << " node  operator                  result                     time (us)   share"
         "  multiply-adds  of peak\n";
  auto next = workload.nodes.begin();
  for (auto step = steps.timed.begin(); step != steps.timed.end();) {
    Event event = step->first;
    Microseconds time{};
    for (; step != steps.timed.end() && step->first.node == event.node; ++step) {
      event.fused = detail::max_of(event.fused, step->first.fused);
      time += step->second;
    }
    // A group has the number of its last node, and the work of all since the row before.
    Workload::Node sum;
    const auto end = workload.nodes.end();
    const auto last =
        event.node < 0 ? end : std::ranges::find(next, end, event.node, &Workload::Node::number);
    if (last != end)
      for (next = event.fused > 1 ? next : last; next <= last; ++next)
        sum = {next->number, next->result, sum.multiply_adds + next->multiply_adds,
               sum.peak_us + next->peak_us};

    out << std::setw(5) << (event.node < 0 ? "" : std::to_string(event.node)) << "  " << std::left
        << std::setw(25) << detail::step_label(event) << ' ' << std::setw(26)
        << (last != end ? type_and_shape(sum.result) : "") << std::right << std::setw(10)
        << time.count() << std::setw(7) << steps.percent(time) << '%';
    if (sum.multiply_adds > 0 && time.count() > 0)
      out << std::setw(15) << static_cast<std::int64_t>(sum.multiply_adds) << std::setw(8)
          << 100 * sum.peak_us / time.count() << '%';
    out << '\n';
  }
}

void print_operators(const Steps& steps, std::ostream& out) {
  struct Row {
    std::string name;
    Index calls = 0;
    Microseconds time{};
  };
  std::vector<Row> rows;
  for (const auto& [event, time] : steps.timed) {
    const std::string name = detail::step_label(event);
    auto row = std::ranges::find(rows, name, &Row::name);
    if (row == rows.end()) row = rows.insert(row, {name});
    ++row->calls;
    row->time += time;
  }
  std::ranges::sort(rows, std::greater{}, &Row::time);
  out << "operator                     calls     time (us)    share\n";
  for (const Row& row : rows)
    out << std::left << std::setw(26) << row.name << std::right << std::setw(8) << row.calls
        << std::setw(14) << row.time.count() << std::setw(8) << steps.percent(row.time) << "%\n";
}

}  // namespace

Result<std::string, Failure> profile(Job& job, const Options& options) {
  const Workload workload{job, options};
  const auto steps = fastest_run(job);
  WINDROW_TRY(steps);
  std::ostringstream out;
  out << std::fixed << std::setprecision(1);
  print_operators(*steps, out);
  out << '\n';
  print_layers(*steps, workload, out);
  out << "\nOne core's peak with " << options.table->name() << ", in multiply-adds a second: int8 "
      << workload.peak.int8 / 1000 << " G, float32 " << workload.peak.float32 / 1000 << " G\n";
  return out.str();
}

}  // namespace windrow::program
