#include "workload.hpp"

#include <chrono>
#include <map>
#include <windrow/ops/filter/depthwise_conv_2d.hpp>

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

/// How many results share a pass over the weights; 0 for an operator that has none.
Index filters_of(const detail::Graph& graph, const detail::Node& node, const Shape& weights,
                 const Shape& result) {
  switch (node.op->signature->builtin) {
    case Builtin::Conv2D: return weights[0];
    case Builtin::FullyConnected: return result.rank() > 0 ? result[result.rank() - 1] : 1;
    case Builtin::DepthwiseConv2D: {
      using Descriptor = ops::DepthwiseConv2d::Descriptor;
      const auto options = detail::load<Descriptor>(graph.descriptors.data + node.descriptor);
      return options.planar_weights != 0 ? weights[0] * weights[1] : weights[3];
    }
    default: return 0;
  }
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
    const std::int32_t slot = node.op->signature->weights_slot;
    if (slot < 0) continue;
    const std::int32_t tensor = graph.inputs_of(node)[static_cast<std::size_t>(slot)];
    const TensorInfo weights = computed.contains(tensor) ? computed[tensor] : graph.info(tensor);
    const Index filters = filters_of(graph, node, weights.shape, row.result.shape);
    if (filters == 0) continue;
    const Index depth = weights.shape.size() / filters;
    row.multiply_adds = static_cast<double>(row.result.shape.size()) * static_cast<double>(depth);
    const double rate = row.result.type == DataType::Float32 ? peak.float32 : peak.int8;
    row.peak_us = row.multiply_adds / (rate * static_cast<double>(options.threads));
  }
}

}  // namespace windrow::program
