/// \file
/// Several models as one: outputs of some feed inputs of others, and one arena serves them all.
#pragma once

#include <windrow/formats/read_file.hpp>
#include <windrow/graph/planner.hpp>

namespace windrow {

/// An input or an output of one of a chain's models, by position.
struct ChainPort {
  Index model = 0;
  Index port = 0;
};

/// An output that feeds an input. Their shapes must be equal. If their types or scales differ,
/// the values are converted as QUANTIZE or DEQUANTIZE would.
struct Edge {
  ChainPort from;
  ChainPort to;
};

/// A source for `load_model` or `StaticModel`. The models may be in different formats and in any
/// order. A loaded model views their bytes, but not the chain or its lists.
struct Chain {
  std::span<const std::span<const Byte>> models{};
  std::span<const Edge> edges{};
  std::span<const ChainPort> inputs{};   ///< If empty, every input that no edge feeds.
  std::span<const ChainPort> outputs{};  ///< If empty, every output that feeds no edge.

  /// \cond
  constexpr void write_to(detail::GraphWriter& writer) const noexcept;
  /// \endcond
};

namespace detail {

/// An edge is a node, numbered like the edge, that writes the input which it feeds.
struct Connect {
  static constexpr Signature signature{.name = "CONNECT", .builtin = Builtin::None};

  static constexpr Status prepare(Planner& planner) noexcept {
    return planner.set_output(planner.convert(planner.input(0), planner.declared_output()));
  }
};

inline constexpr Operator connect_operator{&Connect::signature, nullptr, Connect::prepare};

class ChainReader {
 public:
  constexpr ChainReader(GraphWriter& writer, const Chain& chain) noexcept
      : writer_{writer}, graph_{writer.graph()}, chain_{chain} {}

  constexpr void read() noexcept {
    if (chain_.models.empty()) writer_.fail(Error::Missing, Subject::Model);
    if (writer_.once()) graph_.lookup.claim(2 * (models_ + 1));
    note_starts(0);
    for (Index model = 0; model < models_ && writer_.ok(); ++model) {
      read_file(writer_, chain_.models[static_cast<std::size_t>(model)]);
      note_starts(model + 1);
    }
    graph_.format = Format::Built;
    const auto cost = static_cast<Index>(10 * chain_.edges.size());
    if (!writer_.once(cost) || !writer_.ok() || writer_.has_unsupported()) return;
    Index number = 0;
    for (const Edge& edge : chain_.edges) connect(edge, number++);
    expose(Subject::Input, chain_.inputs, &Edge::to);
    expose(Subject::Output, chain_.outputs, &Edge::from);
  }

 private:
  [[nodiscard]] constexpr Table<Port>& ports(Subject side) const noexcept {
    return side == Subject::Input ? graph_.inputs : graph_.outputs;
  }

  /// The first rows of the lookup table say where each model's inputs and outputs start.
  [[nodiscard]] constexpr Keyed& start(Subject side, Index model) const noexcept {
    return graph_.lookup[2 * model + (side == Subject::Input ? 0 : 1)];
  }

  constexpr void note_starts(Index model) noexcept {
    if (writer_.counting() || !writer_.once()) return;
    for (const Subject side : {Subject::Input, Subject::Output})
      start(side, model) = {model, static_cast<std::int32_t>(ports(side).size)};
  }

  /// Null while counting, and if there is no such port.
  constexpr Port* find(Subject side, ChainPort at) noexcept {
    if (at.model < 0 || at.model >= models_)
      writer_.fail(Error::OutOfRange, Subject::Model).expecting(models_ - 1, at.model);
    if (writer_.counting() || !writer_.ok()) return nullptr;
    const Index first = start(side, at.model).value;
    const Index count = start(side, at.model + 1).value - first;
    if (at.port >= 0 && at.port < count) return &ports(side)[first + at.port];
    writer_.fail(Error::OutOfRange, side).expecting(count - 1, at.port);
    return nullptr;
  }

  constexpr Port port_at(Subject side, ChainPort at) noexcept {
    const Port* const port = find(side, at);
    return writer_.counting() || !writer_.ok() ? Port{} : *port;
  }

  constexpr void connect(const Edge& edge, Index number) noexcept {
    if (!writer_.ok()) return;
    const std::int32_t target = port_at(Subject::Input, edge.to).tensor;
    writer_.begin_node(connect_operator, number);
    writer_.add_input(port_at(Subject::Output, edge.from).tensor);
    writer_.add_output(target);
    writer_.end_node();
    if (target != none) graph_.tensors[target].shape_is_binding = true;
    if (!writer_.ok()) blame(writer_.refusal(), writer_.node());
  }

  /// Appends the chain's own ports to those of its models, and then drops the latter.
  constexpr void expose(Subject side, std::span<const ChainPort> listed,
                        ChainPort Edge::*end) noexcept {
    Table<Port>& table = ports(side);
    const Index inner = table.size;
    for (const ChainPort& at : listed) writer_.add_port(table, port_at(side, at));
    if (writer_.counting()) table.size += listed.empty() ? inner : 0;
    if (writer_.counting() || !writer_.ok()) return;
    if (listed.empty()) {
      constexpr std::int32_t connected = none - 1;
      for (const Edge& edge : chain_.edges) find(side, edge.*end)->tensor = connected;
      for (Index port = 0; port < inner; ++port)
        if (table[port].tensor != connected) table.push(table[port]);
    }
    table.drop_front(inner);
  }

  GraphWriter& writer_;
  Graph& graph_;
  const Chain& chain_;
  Index models_ = static_cast<Index>(chain_.models.size());
};

}  // namespace detail

/// \cond
constexpr void Chain::write_to(detail::GraphWriter& writer) const noexcept {
  detail::ChainReader{writer, *this}.read();
}
/// \endcond

}  // namespace windrow
