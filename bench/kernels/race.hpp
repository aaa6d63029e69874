/// \file
/// Times contenders against one another, in one run with the repetitions shuffled.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <stdexcept>
#include <vector>

#include "report.hpp"

namespace bench {

/// Keeps each benchmark's best repetition: on a shared machine, noise only ever adds time.
struct BestTimes : benchmark::BenchmarkReporter {
  std::map<std::string, double> nanoseconds;

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double time = run.GetAdjustedCPUTime();
      double& best = nanoseconds.try_emplace(run.run_name.function_name, time).first->second;
      best = std::min(best, time);
    }
  }
};

class Race {
 public:
  void add_case(std::string_view name, bool is_baseline) {
    rows_.push_back({std::string{name}, is_baseline, {}});
  }

  /// For the case that was added last.
  void enter(const Contender& contender, const std::function<void()>& run) {
    rows_.back().nanoseconds[&contender] = 0;
    benchmark::RegisterBenchmark(name_of(rows_.back(), contender).c_str(),
                                 [run](benchmark::State& state) {
                                   while (state.KeepRunning()) run();
                                 });
  }

  /// Gives the cases in which both windrow and a peer were timed.
  std::vector<Row> run() {
    BestTimes best;
    benchmark::RunSpecifiedBenchmarks(&best);
    for (Row& row : rows_) {
      for (auto& [contender, time] : row.nanoseconds)
        time = best.nanoseconds[name_of(row, *contender)];
      std::erase_if(row.nanoseconds, [](const auto& entry) { return entry.second == 0; });
    }
    std::erase_if(rows_,
                  [](const Row& row) { return !row.best(Role::Subject) || !row.best(Role::Peer); });
    return rows_;
  }

 private:
  static std::string name_of(const Row& row, const Contender& contender) {
    return row.name + "/" + contender.name;
  }

  std::vector<Row> rows_;
};

/// `measure` checks the contenders, and times them with a `Race`.
int run_benchmark(int argc, char** argv, std::vector<Row> (*measure)(), const auto& contenders) {
  std::vector<std::string> arguments{argv[0], "--benchmark_enable_random_interleaving=true",
                                     "--benchmark_repetitions=25", "--benchmark_min_time=0.002"};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  const bool as_json = std::erase(arguments, "--json") > 0;
  std::vector<char*> pointers;
  pointers.reserve(arguments.size());
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  benchmark::Initialize(&count, pointers.data());
  if (benchmark::ReportUnrecognizedArguments(count, pointers.data())) return 2;

  try {
    const std::vector<Row> rows = measure();
    as_json ? print_json(rows) : print_table(rows, contenders);
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}

}  // namespace bench
