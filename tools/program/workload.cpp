#include "workload.hpp"

#include <chrono>
#include <map>

#include "multiply_adds.hpp"

namespace windrow::program {
namespace {

/// The best of 20 ms, which is long enough for wide vector units to wake.
template <typename T>
double best_rate(Index (*run_at_peak)(T (&)[4096])) {
  const auto now = std::chrono::steady_clock::now;
  double best = 0;
  for (const auto end = now() + std::chrono::milliseconds{20}; best == 0 || now() < end;) {
    T values[4096];
    std::ranges::fill(values, T{1});
    const auto start = now();
    const auto count = static_cast<double>(run_at_peak(values));
    const std::chrono::duration<double, std::micro> time = now() - start;
    if (time.count() > 0) best = detail::max_of(best, count / time.count());
  }
  return best;
}

}  // namespace

Peak Peak::measure(const tables::Table& table) {
  return {best_rate(table.int8_at_peak), best_rate(table.float_at_peak)};
}

Workload::Workload(Job& job, const Options& options) : peak{Peak::measure(*options.table)} {
  std::map<Index, TensorInfo> computed;
  auto note = [&](const Event& event) {
    if (event.kind == Event::Kind::Tensor) computed[event.tensor] = event.info;
  };
  Session& session = job.session();
  session.options() = {.dump_minmax = true, .observer = note};
  const bool has_run = job.execute().ok();  // Without fusion it may be over the memory cap.
  session.options() = {};
  if (!has_run) return;

  const detail::Graph& graph = session.model().internals().graph;
  for (const std::int32_t index : graph.order) {
    const detail::Node& node = graph.nodes[index];
    if (node.outputs == 0 || !computed.contains(graph.outputs_of(node)[0])) continue;
    Node& row = nodes.emplace_back(Node{node.number, computed[graph.outputs_of(node)[0]]});
    row.multiply_adds = multiply_adds(graph, node, [&](std::int32_t tensor) {
      return (computed.contains(tensor) ? computed[tensor] : graph.info(tensor)).shape;
    });
    const double rate = row.result.type == DataType::Float32 ? peak.float32 : peak.int8;
    row.peak_us = row.multiply_adds / (rate * static_cast<double>(options.threads));
  }
}

}  // namespace windrow::program
