/// \file
/// What became of a model's nodes and tensors when it was planned, and the pictures of that.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>
#include <windrow/exec/model.hpp>

namespace windrow::program {

struct Report {
  struct Tensor {
    std::string_view name;
    TensorInfo info;
  };

  enum class Fate { Step, View, Folded, Unused, Pending };

  struct Node {
    Index number = 0;
    std::string_view op;
    std::span<const std::int32_t> inputs;  ///< Indices into `tensors`; -1 for an absent operand.
    std::span<const std::int32_t> outputs;
    Fate fate = Fate::Unused;
    Index step = -1;            ///< The last one that it has a part in.
    std::string_view subgraph;  ///< Its name, unless it is the model's own.
  };

  /// One pass over memory.
  struct Step {
    std::string_view op;  ///< The last of those that were fused.
    Index fused = 1;
  };

  /// A stretch of the arena, from the step that fills it to the last that uses it.
  struct Block {
    Index offset = 0;
    Index bytes = 0;
    Index first = 0;
    Index last = 0;
    bool is_scratch = false;
    bool in_place = false;  ///< A later step overwrites it with its own result.
    std::string_view name;
  };

  explicit Report(const Model& planned);

  Model model;
  std::vector<Tensor> tensors;
  std::vector<Node> nodes;  ///< In the order of execution.
  std::vector<Step> steps;
  std::vector<Block> blocks;
};

const char* name_of(Report::Fate fate);

/// "step 2, fused", "view" and so on.
std::string describe_fate(const Report& report, const Report::Node& node);

/// The graph, in Graphviz's language.
void draw_graph(const Report& report, std::ostream& out);

/// The arena over time, as SVG.
void draw_memory_map(const Report& report, std::ostream& out);

}  // namespace windrow::program
