#include "report.hpp"

namespace windrow::program {
namespace {

using detail::none;
using detail::Space;

/// A vector indexed as the graph's tables are.
template <typename T>
T& at(std::vector<T>& rows, Index index) {
  return rows[static_cast<std::size_t>(index)];
}

Report::Fate fate_without_step(const detail::Plan& plan, const detail::Node& node,
                               std::span<const std::int32_t> results) {
  if (plan.pending) return Report::Fate::Pending;
  if (node.op->signature->builtin == Builtin::AssignVariable) return Report::Fate::View;
  if (results.empty()) return Report::Fate::Unused;
  const Value::Place& place = plan.tensors[results[0]].place;
  if (place.constant) return Report::Fate::Folded;
  return plan.buffers[place.buffer].used ? Report::Fate::View : Report::Fate::Unused;
}

}  // namespace

Report::Report(const Model& planned) : model{planned} {
  const detail::Graph& graph = model.internals().graph;
  const detail::Plan& plan = *model.internals().plan;

  for (std::int32_t index = 0; index < graph.tensors.size; ++index) {
    const Value value = plan.pending ? Value{} : detail::value_of(graph, plan, index);
    tensors.push_back(
        {graph.names[index].view(), value.present() ? value.info() : graph.info(index)});
  }

  std::vector<Index> step_of_node(static_cast<std::size_t>(graph.nodes.size), -1);
  std::vector<Index> step_of_part;
  std::vector<Block> block_of_buffer(static_cast<std::size_t>(plan.buffers.size));
  for (Index index = 0; index < plan.steps.size; ++index) {
    const detail::Step& part = plan.steps[index];
    if (part.group != 0) steps.push_back({"BOUNDARY", part.group});
    step_of_part.push_back(std::ssize(steps) - 1);
    if (part.scratch != none) at(block_of_buffer, part.scratch).is_scratch = true;
    if (part.node == none) continue;
    const detail::Node& node = graph.nodes[part.node];
    steps.back().op = node.op->signature->name;
    at(step_of_node, part.node) = step_of_part.back();
    for (const detail::Operand& output : plan.writes(part))
      if (output.buffer != none && node.outputs > 0)
        at(block_of_buffer, output.buffer).name = at(tensors, graph.outputs_of(node)[0]).name;
  }

  for (const std::int32_t index : graph.order) {
    const detail::Node& node = graph.nodes[index];
    const Index step = at(step_of_node, index);
    nodes.push_back(
        {node.number, node.op->signature->name, graph.inputs_of(node), graph.outputs_of(node),
         step >= 0 ? Fate::Step : fate_without_step(plan, node, graph.outputs_of(node)), step,
         graph.format == Format::Tflite || graph.format == Format::Circle ? node.name.view() : ""});
  }

  for (const detail::Buffer& buffer : plan.buffers)
    if (buffer.space == Space::Arena && buffer.host != none)
      at(block_of_buffer, buffer.host).in_place = true;
  for (Index index = 0; index < plan.buffers.size; ++index) {
    const detail::Buffer& buffer = plan.buffers[index];
    if (buffer.space != Space::Arena || !buffer.used || buffer.host != none || buffer.first == none)
      continue;
    Block& block = blocks.emplace_back(at(block_of_buffer, index));
    block.offset = buffer.where;
    block.bytes = buffer.bytes;
    block.first = at(step_of_part, buffer.first);
    block.last = at(step_of_part, buffer.last);
  }
}

const char* name_of(Report::Fate fate) {
  switch (fate) {
    case Report::Fate::Step: return "step";
    case Report::Fate::View: return "view";
    case Report::Fate::Folded: return "folded";
    case Report::Fate::Unused: return "unused";
    case Report::Fate::Pending: break;
  }
  return "pending";
}

std::string describe_fate(const Report& report, const Report::Node& node) {
  if (node.fate != Report::Fate::Step) return name_of(node.fate);
  const bool fused = report.steps[static_cast<std::size_t>(node.step)].fused > 1;
  return "step " + std::to_string(node.step) + (fused ? ", fused" : "");
}

}  // namespace windrow::program
