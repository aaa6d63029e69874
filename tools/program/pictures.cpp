/// \file
/// A model's graph and its memory map.
#include <algorithm>
#include <map>
#include <ostream>
#include <sstream>

#include "model.hpp"
#include "report.hpp"

namespace windrow::program {
namespace {

constexpr const char* blue = "#a9cdea";
constexpr const char* green = "#b3dcb0";
constexpr const char* amber = "#f6d58c";
constexpr const char* grey = "#e6e6e6";

/// A name as text for SVG, or for one of Graphviz's HTML-like labels, where `\N` has a meaning.
std::string markup(std::string_view name, std::string_view backslash = "\\") {
  constexpr std::size_t longest = 48;
  std::string text;
  for (const char letter : detail::printable(name.substr(0, longest))) {
    switch (letter) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      case '\\': text += backslash; break;
      default: text += letter;
    }
  }
  return name.size() > longest ? text + "..." : text;
}

void draw_box(std::ostream& out, const std::string& id, const std::string& title,
              const std::string& note, const std::string& style) {
  out << "  " << id << " [label=<<b>" << title << "</b><br/>" << note << ">, " << style << "];\n";
}

void draw_port(std::ostream& out, const std::string& side, const PortInfo& port) {
  const std::string index = std::to_string(port.index);
  const Name name = port.signature_name.empty() ? port.name : port.signature_name;
  draw_box(out, side + index, side + " " + index, markup(name.view(), "\\\\"), "style=rounded");
}

std::string style_of(const Report& report, const Report::Node& node) {
  if (node.fate == Report::Fate::View) return "style=dashed";
  const bool runs = node.fate == Report::Fate::Step;
  const bool fused = runs && report.steps[static_cast<std::size_t>(node.step)].fused > 1;
  return std::string{"style=filled, fillcolor=\""} + (fused ? green : runs ? blue : grey) + '"';
}

std::string size_text(Index bytes) {
  std::ostringstream text;
  text.precision(3);
  const char* const units[]{" B", " kB", " MB", " GB", " TB", " PB", " EB"};
  auto size = static_cast<double>(bytes);
  const char* const* unit = units;
  for (; size >= 999.5; size /= 1000) ++unit;
  text << size << *unit;
  return text.str();
}

/// Steps run to the right, and offsets upwards.
class MemoryMap {
 public:
  MemoryMap(const Report& report, std::ostream& out)
      : report_{report},
        out_{out},
        steps_{std::max<Index>(std::ssize(report.steps), 1)},
        arena_{static_cast<Index>(report.model.arena_bytes())},
        width_{std::clamp(44 * static_cast<double>(steps_), 560.0, 1500.0)} {}

  void draw() {
    out_ << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" << left + width_ + 24
         << R"(" height=")" << top + height + 130 << R"(" font-family="sans-serif" font-size="11">)"
         << "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";
    text(left, 22, "Arena: " + size_text(arena_), R"(font-size="15" font-weight="bold")");
    draw_legend();
    box(left, top, width_, height, "#fafafa", "");
    for (const Report::Block& block : report_.blocks) draw_block(block);
    if (arena_ == 0)
      text(left + width_ / 2, top + height / 2, "Every step works between the caller's buffers.",
           centred);
    draw_axes();
    out_ << "</svg>\n";
  }

 private:
  static constexpr double left = 70;
  static constexpr double top = 56;
  static constexpr double height = 380;
  static constexpr const char* centred = R"(text-anchor="middle")";

  [[nodiscard]] double x(Index step) const {
    return left + width_ * static_cast<double>(step) / static_cast<double>(steps_);
  }
  [[nodiscard]] double y(Index offset) const {
    return top + height * (1 - static_cast<double>(offset) / static_cast<double>(arena_));
  }

  void text(double at_x, double at_y, const std::string& content, const std::string& style = "") {
    out_ << R"(<text x=")" << at_x << R"(" y=")" << at_y << "\" " << style << '>' << content
         << "</text>\n";
  }

  void box(double at_x, double at_y, double wide, double high, const char* fill,
           const std::string& tip) {
    out_ << R"(<rect x=")" << at_x << R"(" y=")" << at_y << R"(" width=")" << wide
         << R"(" height=")" << high << R"(" fill=")" << fill
         << R"(" stroke="#555" stroke-width="0.5"><title>)" << tip << "</title></rect>\n";
  }

  void draw_legend() {
    double at = left;
    for (const auto& [fill, meaning] :
         {std::pair{blue, "tensor"}, {amber, "scratch"}, {green, "tensor, overwritten in place"}}) {
      box(at, 33, 12, 12, fill, "");
      text(at + 17, 43, meaning);
      at += 80;
    }
  }

  void draw_block(const Report::Block& block) {
    const double wide = x(block.last + 1) - x(block.first);
    const double high = std::max(y(block.offset) - y(block.offset + block.bytes), 1.0);
    box(x(block.first), y(block.offset) - high, wide, high,
        block.is_scratch ? amber
        : block.in_place ? green
                         : blue,
        markup(block.name) + " " + std::to_string(block.bytes) + " bytes at " +
            std::to_string(block.offset));
    if (wide >= 42 && high >= 13)
      text(x(block.first) + wide / 2, y(block.offset) - high / 2 + 4, size_text(block.bytes),
           centred);
  }

  void draw_axes() {
    for (Index quarter = 0; quarter <= 4 && arena_ > 0; ++quarter)
      text(left - 6, y(arena_ / 4 * quarter) + 4, size_text(arena_ / 4 * quarter),
           R"(text-anchor="end")");
    const Index every = steps_ / 80 + 1;
    for (Index index = 0; index < std::ssize(report_.steps); index += every) {
      const Report::Step& step = report_.steps[static_cast<std::size_t>(index)];
      out_ << R"(<g transform="translate()" << (x(index) + x(index + 1)) / 2 << ' '
           << top + height + 10 << ") rotate(-60)\">";
      text(0, 0, markup(step.op) + (step.fused > 1 ? ", fused " : " ") + std::to_string(index),
           R"(text-anchor="end" font-size="10")");
      out_ << "</g>\n";
    }
  }

  const Report& report_;
  std::ostream& out_;
  Index steps_;
  Index arena_;
  double width_;
};

}  // namespace

/// The file's constants are left out: they would double the boxes, and say little.
void draw_graph(const Report& report, std::ostream& out) {
  out << "digraph model {\n"
         "  node [shape=box, fontname=\"sans-serif\", fontsize=11];\n"
         "  edge [fontname=\"sans-serif\", fontsize=9];\n";
  std::map<std::int32_t, std::string> producer;
  const auto draw_edge = [&](std::int32_t tensor, const std::string& to) {
    if (const auto from = producer.find(tensor); from != producer.end())
      out << "  " << from->second << " -> " << to << " [label=\" "
          << type_and_shape(report.tensors[static_cast<std::size_t>(tensor)].info) << "\"];\n";
  };

  const detail::Graph& graph = report.model.internals().graph;
  for (Index port = 0; port < graph.inputs.size; ++port) {
    draw_port(out, "input", *report.model.input(port));
    producer[graph.inputs[port].tensor] = "input" + std::to_string(port);
  }
  for (const Report::Node& node : report.nodes) {
    const std::string id = "n" + std::to_string(&node - report.nodes.data());
    draw_box(out, id, markup(node.op),
             "node " + std::to_string(node.number) + ": " + describe_fate(report, node),
             style_of(report, node));
    for (const std::int32_t tensor : node.inputs) draw_edge(tensor, id);
    for (const std::int32_t tensor : node.outputs) producer[tensor] = id;
  }
  for (Index port = 0; port < graph.outputs.size; ++port) {
    draw_port(out, "output", *report.model.output(port));
    draw_edge(graph.outputs[port].tensor, "output" + std::to_string(port));
  }
  out << "}\n";
}

void draw_memory_map(const Report& report, std::ostream& out) { MemoryMap{report, out}.draw(); }

}  // namespace windrow::program
