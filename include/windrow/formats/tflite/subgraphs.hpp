/// \file
/// Reads a file whose nodes call subgraphs. Each call gets a copy of its subgraph's nodes and
/// tensors, between nodes that mark the region. So the graph stays one list, and only the subgraphs
/// in use are read.
#pragma once

#include <windrow/formats/tflite/reader.hpp>
#include <windrow/graph/regions.hpp>

namespace windrow::detail::tflite {

class Inliner;
struct CallSite;

/// An operator that calls subgraphs, and how one of its nodes is read.
struct Caller {
  const Signature* signature;
  void (*read)(Inliner&, const CallSite&);
};

/// Some tensors of a subgraph, as its file lists them.
struct TensorList {
  Reader<true>* owner;
  fb::Vector<std::int32_t> indices;
  Index skipped = 0;

  [[nodiscard]] constexpr Index size() const noexcept { return indices.size() - skipped; }
  /// The graph's index.
  constexpr std::int32_t operator[](Index i) const noexcept {
    return owner->tensor_at(indices[skipped + i]);
  }
};

constexpr const Operator* as_it_is(const Operator* op) noexcept { return op; }

/// One copy of a subgraph.
struct Subgraph {
  Reader<true> reader;
  std::uint32_t number = 0;
  Index depth = 0;
  /// May give its nodes, and those of the subgraphs that it calls, another `prepare`.
  const Operator* (*adapt)(const Operator*) = as_it_is;

  [[nodiscard]] constexpr TensorList list(int slot) noexcept {
    return {&reader, reader.subgraph().vector<std::int32_t>(slot)};
  }
  [[nodiscard]] constexpr TensorList inputs() noexcept { return list(subgraph::inputs); }
  [[nodiscard]] constexpr TensorList outputs() noexcept { return list(subgraph::outputs); }
  /// For messages, since each subgraph numbers its nodes from 0.
  [[nodiscard]] constexpr Name name() const noexcept {
    return depth > 0 ? reader.subgraph().string(subgraph::name) : Name{};
  }
};

struct CallSite {
  Subgraph& within;
  const Signature& signature;
  fb::Table node;
  Index number;

  [[nodiscard]] constexpr TensorList operands(Index skipped = 0) const noexcept {
    return {&within.reader, node.vector<std::int32_t>(node::inputs), skipped};
  }
  [[nodiscard]] constexpr TensorList results() const noexcept {
    return {&within.reader, node.vector<std::int32_t>(node::outputs)};
  }
};

/// The compiler walks the whole file on each of its `Turns`, and writes just that turn's share. So
/// the walk counts for itself, and never looks at the graph.
class Inliner {
 public:
  constexpr Inliner(GraphWriter& writer, const Entry& entry,
                    std::span<const Caller> callers) noexcept
      : writer_{writer}, entry_{entry}, callers_{callers} {}

  /// Reads the nodes and tensors that the entry leads to. False, with nothing read, if the file has
  /// none of the callers.
  [[gnu::cold]] constexpr bool read() noexcept {
    const auto codes = entry_.model.vector<fb::Table>(model::operator_codes);
    for (Index code = 0; code < codes.size(); ++code)
      if (find_caller(codes[code]) != none) calling_codes_ |= std::uint64_t{1} << code % 64;
    if (calling_codes_ == 0) return false;
    Subgraph root = copy(entry_.choice.subgraph, 0);
    read_nodes(root);
    return true;
  }

  /// Reads the tensors of the subgraph that a slot of the call's options names.
  constexpr Subgraph open(const CallSite& call, std::uint8_t tag, int slot) noexcept {
    const auto number = call.node.member(node::options, tag).get<std::uint32_t>(slot);
    const Index depth = call.within.depth + 1;
    const bool was_ok = writer_.ok();
    entry_of(writer_, entry_.model, model::subgraphs, number, Subject::Subgraph);
    for (Index outer = 0; outer < depth && writer_.ok(); ++outer)
      if (path_[outer] == number)
        writer_.fail(Error::Cycle, Subject::Subgraph).in_slot(static_cast<Index>(number));
    writer_.check_limit(Subject::Nesting, depth, max_subgraph_depth);
    if (was_ok && !writer_.ok()) blame(call);
    Subgraph callee = writer_.ok() ? copy(number, depth) : call.within;
    callee.adapt = call.within.adapt;
    return callee;
  }

  constexpr void expect_count(const CallSite& call, Subject side, Index got,
                              Index wanted) noexcept {
    if (got == wanted || !writer_.ok()) return;
    writer_.fail(Error::CountMismatch, side).expecting(wanted, got);
    blame(call);
  }

  constexpr void read_nodes(Subgraph& subgraph) noexcept {
    if (!writer_.ok()) return;
    path_[subgraph.depth] = subgraph.number;
    const auto nodes = subgraph.reader.subgraph().vector<fb::Table>(subgraph::operators);
    spend(nodes.size());
    for (Index number = 0; number < nodes.size() && writer_.ok(); ++number) {
      const fb::Table node = nodes[number];
      const auto code = node.get<std::uint32_t>(node::opcode_index);
      const Index found = (calling_codes_ >> code % 64 & 1) == 0
                              ? none
                              : find_caller(entry_of(writer_, entry_.model, model::operator_codes,
                                                     code, Subject::OperatorCode));
      if (found != none) {
        const Caller& caller = callers_.data()[found];
        caller.read(*this, {subgraph, *caller.signature, node, number});
      } else if (writer_.once(GraphWriter::node_cost)) {
        read_node(subgraph, node, number);
      }
    }
  }

  /// Adds a node that stands for the call. `describe(add)` calls `add` with each part of its
  /// descriptor.
  constexpr void mark(const Operator& op, const CallSite& call,
                      std::initializer_list<TensorList> inputs, const TensorList& outputs,
                      const auto& describe) noexcept {
    if (!writer_.once(GraphWriter::node_cost) || !writer_.ok()) return;
    writer_.begin_node(op, call.number, call.within.name());
    for (const TensorList& list : inputs)
      for (Index i = 0; i < list.size(); ++i) writer_.add_input(list[i]);
    for (Index i = 0; i < outputs.size(); ++i) writer_.add_output(outputs[i]);
    writer_.add_descriptor({});
    describe([&](const auto& part) { writer_.graph().descriptors.append(bytes_of(part).bytes); });
    writer_.end_node();
    if (!writer_.ok()) blame(call);
  }

  constexpr void mark(const Operator& op, const CallSite& call,
                      std::initializer_list<TensorList> inputs,
                      const TensorList& outputs) noexcept {
    mark(op, call, inputs, outputs, [](const auto& /*add*/) {});
  }

  /// As `NodeReader` has it.
  [[nodiscard]] constexpr std::uint64_t file_number() const noexcept {
    return static_cast<std::uint64_t>(writer_.progress().first_tensor);
  }

 private:
  /// An index into `callers_`, or `none`. A user's operator may have replaced a caller.
  [[nodiscard]] constexpr Index find_caller(const fb::Table& code) const noexcept {
    const OperatorId id = Reader<true>{writer_, entry_}.read_id(code);
    for (Index index = 0; index < std::ssize(callers_); ++index) {
      const Signature* const signature = callers_.data()[index].signature;
      const OperatorSet& set = writer_.operators();
      if (signature->matches(id) &&
          is_same_address(set.records.data()[set.find(id)].signature, signature))
        return index;
    }
    return none;
  }

  /// A subgraph that calls another twice, and so on down, would grow without a bound in the file.
  constexpr void spend(Index rows) noexcept {
    constexpr Index spare = 4096;
    rows_ += min_of(rows, max_tensors);
    writer_.check_limit(Subject::Subgraph, rows_,
                        min_of<Index>(std::ssize(entry_.file), max_tensors) + spare);
  }

  constexpr Subgraph copy(std::uint32_t number, Index depth) noexcept {
    Subgraph subgraph{{writer_, entry_}, number, depth};
    const Index count = subgraph.reader.enter(number, next_tensor_);
    spend(count);
    if (!writer_.ok()) return subgraph;
    next_tensor_ += count;
    subgraph.reader.read_tensors();
    return subgraph;
  }

  constexpr void read_node(Subgraph& subgraph, const fb::Table& node, Index number) noexcept {
    const Table<Node>& nodes = writer_.graph().nodes;
    const Index row = nodes.size;
    subgraph.reader.read_node(node, number);
    if (!writer_.ok()) writer_.refusal().node_name = subgraph.name();
    if (nodes.size == row || !nodes.complete()) return;
    nodes[row].name = subgraph.name();
    nodes[row].op = subgraph.adapt(nodes[row].op);
  }

  constexpr void blame(const CallSite& call) noexcept {
    writer_.refusal().in_node(call.number).operator_name = call.signature.name;
    writer_.refusal().node_name = call.within.name();
  }

  GraphWriter& writer_;
  const Entry& entry_;
  std::span<const Caller> callers_;
  std::uint64_t calling_codes_ = 0;  ///< A bit for each index of a caller's code, modulo 64.
  std::uint32_t path_[max_subgraph_depth + 1]{};  ///< The subgraphs that are being read.
  Index next_tensor_ = writer_.progress().first_tensor;
  Index rows_ = 0;
};

template <typename Op>
concept CallsSubgraphs = requires {
  &Op::read_call;
};

template <std::size_t count>
struct Callers {
  Caller rows[count];
};

template <std::size_t count, typename... Ops>
inline constexpr auto callers_among = [] {
  Callers<count> callers{};
  std::size_t next = 0;
  const auto add = [&]<typename Op>(const Op*) {
    if constexpr (CallsSubgraphs<Op>) callers.rows[next++] = {&Op::signature, Op::read_call};
    return true;
  };
  [[maybe_unused]] const bool in_order[]{add(static_cast<const Ops*>(nullptr))...};
  return callers;
}();

/// The `OperatorSet::read_subgraphs` of a set with these operators.
template <typename... Ops>
consteval SubgraphReader subgraph_reader() noexcept {
  constexpr auto count = (std::size_t{CallsSubgraphs<Ops>} + ... + 0);
  if constexpr (count == 0)
    return read_no_subgraphs;
  else
    return [](GraphWriter& writer, const Entry& entry) {
      return Inliner{writer, entry, callers_among<count, Ops...>.rows}.read();
    };
}

}  // namespace windrow::detail::tflite
