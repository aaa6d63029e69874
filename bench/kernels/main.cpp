/// \file
/// Times every case in windrow and in each peer, in one run with the repetitions shuffled, after
/// checking that their outputs agree. Prints a Markdown table, or with `--json` a list. Other
/// arguments go to Google Benchmark: `--benchmark_filter=slice`, `--benchmark_repetitions=30`.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "case.hpp"
#include "report.hpp"

namespace bench {
namespace {

constexpr Contender contenders[]{
    {"windrow", Role::Subject, prepare_windrow},
#ifdef WINDROW_BENCH_XNNPACK
    {"XNNPACK", Role::Peer, prepare_xnnpack, 1},
#endif
#ifdef WINDROW_BENCH_EIGEN
    {"Eigen", Role::Peer, prepare_eigen},
#endif
#ifdef WINDROW_BENCH_XTENSOR
    {"xtensor", Role::Peer, prepare_xtensor},
#endif
    {"loop", Role::Peer, prepare_loop},
    {"scalar back end", Role::Aside, prepare_windrow_scalar},
    {"limit", Role::Limit, prepare_limit},
};

/// Random inputs and an output. Each starts a fixed way into a page, so that how loads and stores
/// alias is the same from run to run.
class Memory {
 public:
  explicit Memory(const Case& task)
      : stride_{(task.rows * task.width * size_of(task.type) / page + 2) * page + 17 * line},
        bytes_(static_cast<std::size_t>(3 * stride_ + page)) {
    const auto address = reinterpret_cast<std::uintptr_t>(bytes_.data());
    first_ = bytes_.data() + (0 - address) % page + task.skew * size_of(task.type);
    std::mt19937_64 random{1};
    visit_typed(task.type, {nullptr, nullptr, first_}, [&]<typename T>(auto*, auto*, T* inputs) {
      // Halved, so that no peer's signed sum overflows.
      const int shift = std::is_floating_point_v<T> ? 40 : 64 - 8 * int{sizeof(T)};
      std::generate_n(inputs, 2 * stride_ / Index{sizeof(T)}, [&] {
        const bool halves = task.pattern == Pattern::Add && std::is_signed_v<T>;
        return static_cast<T>(static_cast<std::int64_t>(random()) >> (shift + (halves ? 1 : 0)));
      });
    });
  }

  [[nodiscard]] Buffers buffers() const { return {first_, first_ + stride_, first_ + 2 * stride_}; }

 private:
  static constexpr Index page = 4096;
  static constexpr Index line = 64;

  Index stride_;
  std::vector<std::byte> bytes_;
  std::byte* first_ = nullptr;
};

void check_output(const Case& task, Buffers buffers, const Contender& contender, const Run& run) {
  const double allowed = task.pattern == Pattern::AddQuantized ? contender.quantized_error : 0;
  const bool agrees = visit_typed(task.type, buffers, [&]<typename T>(auto*, auto*, T* out) {
    prepare_loop(task, buffers)();
    const std::vector<T> expected(out, out + task.size());
    std::fill_n(out, task.size(), T{77});
    run();
    return std::equal(expected.begin(), expected.end(), out, [allowed](T want, T got) {
      return want == got || (allowed > 0 && std::abs(double(want) - double(got)) <= allowed);
    });
  });
  if (!agrees)
    throw std::runtime_error{std::string{contender.name} + " is wrong in " +
                             std::string{task.name}};
}

std::string benchmark_name(const Case& task, const Contender& contender) {
  return std::string{task.name} + "/" + contender.name;
}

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

std::vector<Row> measure() {
  std::vector<Row> rows;
  for (const Case& task : baseline_cases()) rows.push_back({&task, true, {}});
  for (const Case& task : further_cases()) rows.push_back({&task, false, {}});

  std::deque<Memory> memories;
  for (const Row& row : rows) {
    const Buffers buffers = memories.emplace_back(*row.task).buffers();
    for (const Contender& contender : contenders) {
      const Run run = contender.prepare(*row.task, buffers);
      if (!run) continue;
      if (contender.role != Role::Limit) check_output(*row.task, buffers, contender, run);
      benchmark::RegisterBenchmark(benchmark_name(*row.task, contender).c_str(),
                                   [run](benchmark::State& state) {
                                     while (state.KeepRunning()) run();
                                   });
    }
  }

  BestTimes best;
  benchmark::RunSpecifiedBenchmarks(&best);
  for (Row& row : rows)
    for (const Contender& contender : contenders)
      if (const auto found = best.nanoseconds.find(benchmark_name(*row.task, contender));
          found != best.nanoseconds.end())
        row.nanoseconds[&contender] = found->second;
  std::erase_if(rows,
                [](const Row& row) { return !row.best(Role::Subject) || !row.best(Role::Peer); });
  return rows;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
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
    const std::vector<bench::Row> rows = bench::measure();
    as_json ? bench::print_json(rows) : bench::print_table(rows, bench::contenders);
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
