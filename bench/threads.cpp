/// \file
/// What a second thread does for `add`, from sizes that should stay on one thread to sizes that
/// memory limits. The two take turns, and each figure is the best wall time of a batch.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>
#include <windrow/host/thread_pool.hpp>
#include <windrow/kernels/add.hpp>

namespace {

namespace wr = windrow;

double nanoseconds(const wr::AddKernel& kernel, const wr::Scheduler& scheduler, wr::Index calls) {
  const auto start = std::chrono::steady_clock::now();
  for (wr::Index call = 0; call < calls; ++call) kernel.run(scheduler);
  const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
  return spent.count() / static_cast<double>(calls);
}

/// Prints a row of speed-ups, and returns whether two threads gave the same results as one.
template <typename T>
bool compare(const char* name, wr::ThreadPool& pool, const auto& options) {
  std::printf("| %s |", name);
  for (wr::Index size = 1 << 10; size <= 1 << 22; size *= 4) {
    std::vector<T> a(static_cast<std::size_t>(size));
    std::vector<T> b = a;
    std::vector<T> out = a;
    std::minstd_rand random{1};
    for (auto* terms : {&a, &b})
      std::generate(terms->begin(), terms->end(), [&] { return static_cast<T>(random()); });
    wr::AddKernel kernel;
    if (!kernel.configure(wr::TensorAccessor{a}, wr::TensorAccessor{b}, wr::TensorAccessor{out},
                          options))
      return false;
    kernel.run();
    const std::vector<T> expected = out;
    std::fill(out.begin(), out.end(), T{});
    kernel.run(pool);
    if (out != expected) return false;

    const wr::Index calls = (wr::Index{1} << 23) / size;
    double one = nanoseconds(kernel, {}, calls);
    double two = nanoseconds(kernel, pool, calls);
    for (int round = 0; round < 30; ++round) {
      one = std::min(one, nanoseconds(kernel, {}, calls));
      two = std::min(two, nanoseconds(kernel, pool, calls));
    }
    std::printf(" %.2fx |", one / two);
  }
  std::printf("\n");
  return true;
}

}  // namespace

int main() {
  wr::ThreadPool pool{2};
  const wr::QuantizedAddOptions quantized{{0.0213F, 0}, {0.0347F, 0}, {0.0471F, 0}};
  std::printf("| Elements | 1 Ki | 4 Ki | 16 Ki | 64 Ki | 256 Ki | 1 Mi | 4 Mi |\n");
  std::printf("|---|--:|--:|--:|--:|--:|--:|--:|\n");
  const bool agrees = compare<float>("f32", pool, wr::AddOptions{}) &&
                      compare<std::int8_t>("int8, quantised", pool, quantized) &&
                      compare<std::int16_t>("int16, quantised", pool, quantized);
  if (!agrees) std::fprintf(stderr, "two threads gave another result than one\n");
  return agrees ? 0 : 1;
}
