/// \file
/// Times fused expressions and reductions in windrow and in each peer, after checking that their
/// outputs agree. It takes the arguments that the kernel benchmark does.
#include <algorithm>
#include <cmath>
#include <random>

#include "../kernels/race.hpp"
#include "job.hpp"

namespace bench {
namespace {

using enum Formula;

// The headline figure is the geometric mean of the first twelve.
constexpr Index headline_jobs = 12;
constexpr Job jobs[]{
    {"fused chain, 8,192", Chain, 1, 8192},
    {"clipped distance, crop 120 x 100", Distance, 120, 100, 128},
    {"magnitude of 4,096 complex pairs", Magnitude, 1, 4096, 8192},
    {"u8 difference, crop 224 x 224", ByteDistance, 224, 224, 320},
    {"normalise RGB, crop 224 x 224", Normalise, 224, 224, 960},
    {"window on 98 frames of 400, hop 160", Window, 98, 400, 160},
    {"exp(x - column), 64 x 256", Exponentials, 64, 256},
    {"sum of squares, 16,384", Energy, 1, 16384},
    {"maximum, crop 120 x 100", Peak, 120, 100, 128},
    {"sums of columns, 256 x 256", ColumnSums, 256, 256},
    {"maxima of rows, 512 x 64", RowPeaks, 512, 64},
    {"RGB channel means, 224 x 224", ChannelMeans, 1, 50176},
    {"fused chain, 256", Chain, 1, 256},
    {"fused chain, crop 16 x 40", Chain, 16, 40, 48},
    {"fused chain, 1 Mi", Chain, 1, 1 << 20},
    {"tanh, 4,096", Tanh, 1, 4096},
    {"decibels, 4,096", Decibels, 1, 4096},
    {"threshold, crop 120 x 100", Threshold, 120, 100, 128},
    {"a + transposed b, 200 x 200", AddTransposed, 200, 200},
    {"argmax, 16,384", Argmax, 1, 16384},
    {"matmul, 96 x 96 x 96", Product, 96, 96},
};

struct Entrant : Contender {
  bool (*run)(const Job&, const Data&);
};

constexpr Entrant contenders[]{
    {{"windrow", Role::Subject}, run_windrow},
#ifdef WINDROW_BENCH_EIGEN
    {{"Eigen", Role::Peer}, run_eigen},
#endif
#ifdef WINDROW_BENCH_XTENSOR
    {{"xtensor", Role::Peer}, run_xtensor},
#endif
    {{"loop", Role::Peer}, run_loop},
};

/// Each array starts at a cache line, and at another place within a page.
struct Memory {
  static constexpr std::size_t size = (1 << 20) + 5 * 64;
  alignas(4096) float a[size], b[size], out[size];
  std::uint8_t p[size], q[size], bytes[size];
};

/// Both outputs after one run, or nothing if the contender has no form of the job.
std::vector<float> outputs_of(bool (*run)(const Job&, const Data&), const Job& job,
                              const Data& data) {
  std::fill_n(data.out, Memory::size, 77);
  std::fill_n(data.bytes, Memory::size, 77);
  if (!run(job, data)) return {};
  std::vector<float> values(data.out, data.out + Memory::size);
  values.insert(values.end(), data.bytes, data.bytes + Memory::size);
  return values;
}

std::vector<Row> measure() {
  static Memory memory;
  std::mt19937 random{1};
  for (auto* floats : {memory.a, memory.b})
    std::generate_n(floats, Memory::size, [&] {
      return std::uniform_real_distribution<float>{-2, 2}(random);
    });
  for (auto* bytes : {memory.p, memory.q}) std::generate_n(bytes, Memory::size, std::ref(random));
  static const Data data{memory.a, memory.b, memory.p, memory.q, memory.out, memory.bytes, 1.5F};

  Race race;
  for (const Job& job : jobs) {
    race.add_case(job.name, &job - jobs < headline_jobs);
    const std::vector<float> expected = outputs_of(run_loop, job, data);
    for (const Entrant& contender : contenders) {
      const std::vector<float> got = outputs_of(contender.run, job, data);
      if (got.empty() && contender.role == Role::Peer) continue;
      const auto is_near = [](float x, float y) {
        return std::abs(x - y) <= 2e-5F * (2 + std::abs(y));
      };
      if (!std::ranges::equal(got, expected, is_near))
        throw std::runtime_error{std::string{contender.name} + " is wrong in " +
                                 std::string{job.name}};
      race.enter(contender, [&] { contender.run(job, data); });
    }
  }
  return race.run();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_benchmark(argc, argv, bench::measure, bench::contenders);
}
