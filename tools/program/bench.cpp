/// \file
/// `windrow bench`.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>

#include "workload.hpp"

namespace windrow::program {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;

struct Timing {
  double min_us = 0;
  double median_us = 0;
  std::size_t runs = 0;
};

/// Times `action` in batches that are long enough for reading the clock not to matter.
Result<Timing, Failure> measure(double seconds, const auto& action) {
  constexpr Microseconds least_batch{20};
  constexpr std::size_t least_samples = 3;
  const auto now = std::chrono::steady_clock::now;
  const auto end = now() + std::chrono::duration<double>{seconds};
  std::vector<double> samples;
  std::size_t batch = 1;
  while (samples.size() < least_samples || now() < end) {
    const auto start = now();
    for (std::size_t i = 0; i < batch; ++i) WINDROW_TRY(action());
    const Microseconds time = now() - start;
    samples.push_back(time.count() / static_cast<double>(batch));
    if (time >= least_batch) continue;
    batch *= 2;
    samples.clear();
  }
  std::sort(samples.begin(), samples.end());
  return Timing{samples.front(), samples[samples.size() / 2], samples.size() * batch};
}

/// From bytes in memory to an execution that is ready: verified, planned, packed, with its arena.
Failure load_once(std::span<const Byte> bytes, const Options& options) {
  const auto model = load_bytes(bytes, options);
  WINDROW_TRY(model);
  const detail::HeapBlock arena{model->execution_bytes()};
  return about_model(options, Execution::create(*model, arena.memory()).status());
}

}  // namespace

Failure bench(const Options& options) {
  Job job{options};
  WINDROW_TRY(job.prepare(true));
  WINDROW_TRY(job.execute());
  job.print_notes();
  // The base class's call, which is all that a session does once it has its memory.
  Execution& execution = job.session();
  const auto run = measure(options.seconds, [&] { return execution.execute(); });
  WINDROW_TRY(run);

  const bool is_file = !job.model_bytes().empty();
  const auto load =
      is_file ? measure(options.seconds / 10, [&] { return load_once(job.model_bytes(), options); })
              : Timing{};
  WINDROW_TRY(load);

  const Workload workload{job, options};
  double multiply_adds = 0;
  double peak_share = 0;
  for (const Workload::Node& node : workload.nodes) {
    multiply_adds += node.multiply_adds;
    peak_share += node.peak_us / run->min_us;
  }

  const char* const back_end = options.table->name();
  if (options.json) {
    using Json = nlohmann::ordered_json;
    std::cout << Json{{"min_us", run->min_us},
                      {"median_us", run->median_us},
                      {"runs", run->runs},
                      {"load_us", is_file ? Json(load->min_us) : Json()},
                      {"threads", options.threads},
                      {"back_end", back_end},
                      {"multiply_adds", static_cast<std::int64_t>(multiply_adds)},
                      {"peak_share", peak_share},
                      {"int8_peak_per_us", workload.peak.int8},
                      {"float32_peak_per_us", workload.peak.float32}}
                     .dump(2)
              << '\n';
    return {};
  }
  std::cout << std::fixed;
  std::cout.precision(3);
  std::cout << "execute: min " << run->min_us << " us, median " << run->median_us << " us, over "
            << run->runs << " runs (" << back_end << ", " << options.threads
            << (options.threads == 1 ? " thread)\n" : " threads)\n");
  if (is_file) std::cout << "load:    min " << load->min_us << " us\n";
  std::cout.precision(0);
  if (multiply_adds > 0)
    std::cout << "work:    " << multiply_adds << " multiply-adds, at " << 100 * peak_share
              << "% of the peak\n";
  return {};
}

}  // namespace windrow::program
