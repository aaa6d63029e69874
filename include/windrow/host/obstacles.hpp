/// \file
/// Loading stops at the first thing that windrow lacks. This finds the others in a .tflite or
/// .circle file, by loading each node alone, and says what to do about each.
#pragma once

#include <algorithm>
#include <vector>
#include <windrow/exec/loader.hpp>
#include <windrow/host/failure.hpp>

namespace windrow::detail {

/// Whether a refusal is of a valid model.
constexpr bool is_obstacle(const Status& refusal) noexcept {
  return refusal.error == Error::Unsupported || refusal.error == Error::UnsupportedType ||
         refusal.error == Error::UnsupportedOperator;
}

/// A model of one node, whose computed operands are its inputs.
struct LoneNode {
  const tflite::Entry& entry;
  fb::Table subgraph;
  fb::Table node;
  Index number;
  Index& budget;  ///< Of tensors and scales to read, which a file can share among all its nodes.

  void write_to(GraphWriter& writer) const noexcept {
    using namespace tflite;
    writer.graph().format = entry.format;
    const OperatorId id = tflite::Reader<true>{writer, entry}.read_id(
        entry_of(writer, entry.model, model::operator_codes,
                 node.get<std::uint32_t>(node::opcode_index), Subject::OperatorCode));
    const Builtin code{id.code};
    // What these do lies in other nodes.
    const bool needs_others = code == Builtin::If || code == Builtin::While ||
                              code == Builtin::CallOnce || code == Builtin::VarHandle ||
                              code == Builtin::ReadVariable || code == Builtin::AssignVariable;
    if (!writer.ok() || (needs_others && writer.operators().find(id) != none) ||
        !writer.begin_node(id, number))
      return;
    const auto inputs = node.vector<std::int32_t>(node::inputs);
    const auto outputs = node.vector<std::int32_t>(node::outputs);
    writer.for_each(inputs.size(), 1,
                    [&](Index i) { writer.add_input(add_input(writer, inputs[i])); });
    writer.for_each(outputs.size(), 1,
                    [&](Index i) { writer.add_output(add(writer, outputs[i])); });
    parse_node(writer, id, node);
  }

 private:
  std::int32_t add(GraphWriter& writer, std::int32_t index) const noexcept {
    const Index scales = writer.progress().scales;
    const auto row = static_cast<std::int32_t>(writer.graph().tensors.size);
    if (index != none)
      tflite::TensorReader{writer, entry.file, entry.model, entry.format == Format::Circle}.read(
          tflite::entry_of(writer, subgraph, tflite::subgraph::tensors,
                           static_cast<std::uint32_t>(index), Subject::Tensor));
    budget -= 100 + writer.progress().scales - scales;
    if (budget < 0) writer.fail(Error::TooLarge, Subject::Tensor);
    return index == none ? none : row;
  }

  std::int32_t add_input(GraphWriter& writer, std::int32_t index) const noexcept {
    const std::int32_t row = add(writer, index);
    Graph& graph = writer.graph();
    if (row != none && (writer.counting() || (graph.tensors[row].origin == Origin::None &&
                                              graph.tensors[row].obstacle == Subject::None)))
      writer.add_port(graph.inputs, {row});
    return row;
  }
};

/// What a node lacks, without its number.
inline std::string obstacle_in_words(Status status) {
  status.node = status.tensor = -1;
  status.node_name = {};
  if (status.error == Error::UnsupportedOperator) {
    const std::string text = to_string(status);
    return text.substr(text.find(": ") + 2) + ": no such operator";
  }
  std::string place{std::exchange(status.operator_name, {})};
  if (!place.empty()) place += ": ";
  constexpr std::pair<int, const char*> foreign_types[]{{5, "string"},      {10, "float64"},
                                                        {11, "complex128"}, {14, "variant"},
                                                        {16, "uint16"},     {18, "bfloat16"}};
  for (const auto& [code, name] : foreign_types)
    if (status.subject == Subject::TypeCode && status.got == code)
      return place + name + " tensors are not supported";
  return place + to_string(status);
}

inline const char* way_around(const Status& status) {
  if (status.error == Error::UnsupportedOperator) {
    const std::string_view name = status.unsupported[0].custom_name.view();
    if (name.starts_with("Flex"))
      return "convert without SELECT_TF_OPS; recurrent layers then need a fixed batch size";
    if (name == "edgetpu-custom-op" || name == "ethos-u")
      return "take the model from before it was compiled for that accelerator";
    return "replace the layer, or add the operator to your operator set";
  }
  if (status.subject == Subject::TypeCode && status.got == 5)
    return "turn text into numbers before the model";
  if (status.error == Error::UnsupportedType || status.subject == Subject::TypeCode)
    return "convert that layer as float32 or int8";
  return "change that layer, and convert again";
}

/// A line for each thing that the file's nodes lack, each after a newline.
inline std::string list_obstacles(std::span<const Byte> file, const OperatorSet& operators) {
  struct Obstacle {
    std::string what;
    std::string where;
    const char* advice;
    Index nodes = 0;
  };
  constexpr std::size_t most_listed = 64;
  std::vector<Obstacle> found;

  fb::Reader reader{file};
  const bool is_circle = reader.has_identifier("CIR0");
  if (!is_circle && !reader.has_identifier("TFL3")) return {};
  const tflite::Entry entry{file, reader.root(), is_circle ? Format::Circle : Format::Tflite, {}};
  std::vector<Byte> storage(
      32 << 10);  // Enough to plan a node, and too little to pack its weights.
  Index budget = 10'000'000;
  const auto subgraphs = entry.model.vector<fb::Table>(tflite::model::subgraphs);
  for (Index graph = 0; graph < subgraphs.size() && --budget > 0; ++graph) {
    const auto nodes = subgraphs[graph].vector<fb::Table>(tflite::subgraph::operators);
    for (Index node = 0; node < nodes.size() && (budget -= 500) > 0; ++node) {
      const LoneNode source{entry, subgraphs[graph], nodes[node], node, budget};
      const Status status = load_model(source, storage, operators).status();
      if (!is_obstacle(status)) continue;
      const std::string what = obstacle_in_words(status);
      if (const auto known = std::ranges::find(found, what, &Obstacle::what); known != found.end())
        ++known->nodes;
      else if (found.size() < most_listed)
        found.push_back({what,
                         "node " + std::to_string(node) +
                             (graph > 0 ? " of subgraph " + std::to_string(graph) : ""),
                         way_around(status)});
    }
  }
  std::string lines;
  for (const auto& [what, where, advice, others] : found) {
    lines.append("\n  ").append(where);
    if (others > 0) lines.append(" and ").append(std::to_string(others)).append(" more");
    lines.append(": ").append(what).append("; ").append(advice);
  }
  return reader.ok() ? lines : "";
}

}  // namespace windrow::detail
