/// \file
/// Times every case in windrow and in each peer, in one run with the repetitions shuffled, after
/// checking that their outputs agree. Prints a Markdown table, or with `--json` a list. Other
/// arguments go to Google Benchmark: `--benchmark_filter=slice`, `--benchmark_repetitions=30`.
#include <algorithm>
#include <deque>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "case.hpp"
#include "race.hpp"

namespace bench {
namespace {

struct Entrant : Contender {
  Run (*prepare)(const Case&, Buffers);
  double quantized_error = 0;  ///< Steps by which its quantised results may be off.
};

constexpr Entrant contenders[]{
    {{"windrow", Role::Subject}, prepare_windrow},
#ifdef WINDROW_BENCH_XNNPACK
    {{"XNNPACK", Role::Peer}, prepare_xnnpack, 1},
#endif
#ifdef WINDROW_BENCH_EIGEN
    {{"Eigen", Role::Peer}, prepare_eigen},
#endif
#ifdef WINDROW_BENCH_XTENSOR
    {{"xtensor", Role::Peer}, prepare_xtensor},
#endif
    {{"loop", Role::Peer}, prepare_loop},
    {{"scalar back end", Role::Aside}, prepare_windrow_scalar},
    {{"limit", Role::Limit}, prepare_limit},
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

void check_output(const Case& task, Buffers buffers, const Entrant& contender, const Run& run) {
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

std::vector<Row> measure() {
  Race race;
  std::deque<Memory> memories;
  for (const bool is_baseline : {true, false}) {
    for (const Case& task : is_baseline ? baseline_cases() : further_cases()) {
      race.add_case(task.name, is_baseline);
      const Buffers buffers = memories.emplace_back(task).buffers();
      for (const Entrant& contender : contenders) {
        const Run run = contender.prepare(task, buffers);
        if (!run) continue;
        if (contender.role != Role::Limit) check_output(task, buffers, contender, run);
        race.enter(contender, run);
      }
    }
  }
  return race.run();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_benchmark(argc, argv, bench::measure, bench::contenders);
}
