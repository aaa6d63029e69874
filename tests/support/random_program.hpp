/// \file
/// Random models with variables, streams, branches and loops, and a plain interpreter of them.
#pragma once

#include <algorithm>
#include <map>

#include "support/random.hpp"
#include "support/tflite_model.hpp"

namespace windrow::test {

/// Copies every value, and runs each node as the format defines it.
class ProgramInterpreter {
 public:
  using Numbers = TfliteModel::Numbers;
  using Tensors = std::vector<Numbers>;

  explicit ProgramInterpreter(const TfliteModel& model) : model_{model} {}

  Tensors run(const Tensors& inputs, std::int32_t subgraph = 0) {
    const TfliteModel::Subgraph& graph = model_.subgraphs[static_cast<std::size_t>(subgraph)];
    Tensors values;
    for (const TfliteModel::Tensor& tensor : graph.tensors) values.push_back(tensor.constant);
    const auto get = [&](const Numbers& indices) {
      Tensors some;
      for (const std::int32_t index : indices)
        some.push_back(values[static_cast<std::size_t>(index)]);
      return some;
    };
    const auto set = [&](const Numbers& indices, const Tensors& some) {
      for (std::size_t i = 0; i < indices.size(); ++i)
        values[static_cast<std::size_t>(indices[i])] = some[i];
    };
    set(graph.inputs, inputs);
    for (const TfliteModel::Node& node : graph.nodes)
      set(node.outputs, run(node, get(node.inputs)));
    return get(graph.outputs);
  }

 private:
  Tensors run(const TfliteModel::Node& node, Tensors in) {
    switch (node.op) {
      case Builtin::VarHandle: return {{node.first}};
      case Builtin::ReadVariable: return {variables_[in[0][0]]};
      case Builtin::AssignVariable: variables_[in[0][0]] = in[1]; return {};
      case Builtin::CallOnce:
        return std::exchange(started_, true) ? Tensors{} : run({}, node.first);
      case Builtin::If:
        return run({in.begin() + 1, in.end()}, in[0][0] != 0 ? node.first : node.second);
      case Builtin::While:
        while (run(in, node.first)[0][0] != 0) in = run(in, node.second);
        return in;
      case Builtin::Less: return {{in[0][0] < in[1][0] ? 1 : 0}};
      case Builtin::ReverseV2: return {{in[0].rbegin(), in[0].rend()}};
      case Builtin::Slice: {
        const auto first = in[0].begin() + in[1][0];
        return {{first, in[2][0] < 0 ? in[0].end() : first + in[2][0]}};
      }
      case Builtin::Concatenation:
        for (std::size_t i = 1; i < in.size(); ++i)
          in[0].insert(in[0].end(), in[i].begin(), in[i].end());
        return {in[0]};
      default:
        std::ranges::transform(in[0], in[1], in[0].begin(), [&](std::int64_t a, std::int64_t b) {
          return static_cast<std::int32_t>(node.op == Builtin::Add ? a + b : a - b);
        });
        return {in[0]};
    }
  }

  const TfliteModel& model_;
  std::map<std::int32_t, Numbers> variables_;
  bool started_ = false;
};

/// Its two inputs, its outputs and its variables all have `length` elements.
class RandomProgram {
 public:
  using Numbers = TfliteModel::Numbers;

  explicit RandomProgram(unsigned seed) : random_{seed} {
    length = seed % 16 == 0 ? 3000 : 4 + below(30);
    model.subgraphs.resize(2);
    Scope main;
    main.graph.call(Builtin::CallOnce, {}, 0, 1);
    grow(main, 2, 3, 0);
    model.subgraphs[0] = main.graph;
    TfliteModel::Subgraph& start = model.subgraphs[1];
    for (int variable = 0; variable < variables_; ++variable)
      start.assign(variable, start.constant(noise()));
  }

  Numbers noise() {
    Numbers values(static_cast<std::size_t>(length));
    for (std::int32_t& value : values) value = below(2001) - 1000;
    return values;
  }

  TfliteModel model;
  std::int32_t length;

 private:
  static constexpr int shared_variables = 2;
  static constexpr int most_passes = 3;

  struct Scope {
    TfliteModel::Subgraph graph;
    Numbers pool;
    std::int32_t counter = -1;  ///< In the body of a loop.
  };

  std::int32_t below(std::int32_t limit) {
    return static_cast<std::int32_t>(random_.between(0, limit - 1));
  }

  std::int32_t pick(const Scope& scope) {
    const auto size = static_cast<std::int32_t>(scope.pool.size());
    return scope.pool[static_cast<std::size_t>(below(2) == 0 ? below(size) : size - 1)];
  }

  int keep(const TfliteModel::Subgraph& graph) {
    model.subgraphs.push_back(graph);
    return static_cast<int>(model.subgraphs.size() - 1);
  }

  void grow(Scope& scope, int inputs, int outputs, int depth) {
    while (inputs-- > 0) scope.pool.push_back(scope.graph.input(length));
    for (int count = depth == 0 ? 4 + below(10) : below(7); count > 0; --count) add(scope, depth);
    while (outputs-- > 0) scope.graph.outputs.push_back(pick(scope));
  }

  void add(Scope& scope, int depth) {
    TfliteModel::Subgraph& graph = scope.graph;
    Numbers& pool = scope.pool;
    switch (below(depth < 3 ? 12 : 10)) {
      case 0: return pool.push_back(graph.constant(noise()));
      case 1:
        return pool.push_back(graph.node(Builtin::ReverseV2, {pick(scope), graph.constant({0})}));
      case 2: return pool.push_back(graph.read(below(shared_variables)));
      case 3: return graph.assign(below(shared_variables), pick(scope));
      case 4: return add_stream(scope);
      case 5:
      case 6: return scope.counter < 0 ? add_stream(scope) : add_row_update(scope);
      case 10: return add_branch(scope, depth);
      case 11: return add_loop(scope, depth);
      default: {
        const Builtin op = below(2) == 0 ? Builtin::Add : Builtin::Sub;
        pool.push_back(graph.node(op, {pick(scope), pick(scope)}));
      }
    }
  }

  /// Other nodes may come between its own, and use its variable or what it read.
  void add_stream(Scope& scope) {
    TfliteModel::Subgraph& graph = scope.graph;
    const int variable = below(4) == 0 ? below(shared_variables) : variables_++;
    const auto interrupt = [&] {
      if (below(5) == 0) add(scope, 2);
    };
    const std::int32_t skipped = below(3);
    const std::int32_t lead = skipped == 0 ? 1 + below(2) : below(2);
    const std::int32_t past = graph.read(variable);
    if (below(8) == 0) scope.pool.push_back(past);
    interrupt();
    const std::int32_t window =
        graph.node(Builtin::Concatenation,
                   {graph.slice(past, skipped, -1), graph.slice(pick(scope), 0, skipped + lead)});
    scope.pool.push_back(graph.slice(window, 0, length));
    interrupt();
    graph.assign(variable, graph.slice(window, below(8) == 0 ? 0 : lead, length));
  }

  void add_row_update(Scope& scope) {
    TfliteModel::Subgraph& graph = scope.graph;
    const std::int32_t rows = pick(scope);
    if (below(2) == 0 && scope.pool.size() > 1) std::erase(scope.pool, rows);
    if (scope.pool.empty()) scope.pool.push_back(rows);
    const std::int32_t after = graph.node(Builtin::Add, {scope.counter, graph.constant({2})});
    scope.pool.push_back(
        graph.node(Builtin::Concatenation,
                   {graph.node(Builtin::Slice, {rows, graph.constant({0}), scope.counter}),
                    graph.node(Builtin::Slice, {pick(scope), scope.counter, graph.constant({2})}),
                    graph.node(Builtin::Slice, {rows, after, graph.constant({-1})})}));
  }

  void add_branch(Scope& scope, int depth) {
    TfliteModel::Subgraph& graph = scope.graph;
    Scope branches[2];
    for (Scope& branch : branches) grow(branch, 2, 2, depth + 1);
    const std::int32_t condition = graph.less(graph.slice(pick(scope), 0, 1), graph.constant({0}));
    const int first = keep(branches[0].graph);
    for (const std::int32_t result : graph.call(Builtin::If, {condition, pick(scope), pick(scope)},
                                                2, first, keep(branches[1].graph)))
      scope.pool.push_back(result);
  }

  void add_loop(Scope& scope, int depth) {
    Scope condition;
    const std::int32_t counter = condition.graph.input(1);
    grow(condition, 3, 0, 3);
    condition.graph.outputs = {
        condition.graph.less(counter, condition.graph.constant({below(most_passes + 1)}))};
    Scope body;
    body.counter = body.graph.input(1);
    body.graph.outputs = {body.graph.node(Builtin::Add, {body.counter, body.graph.constant({1})})};
    grow(body, 3, 3, depth + 1);
    const int first = keep(condition.graph);
    const Numbers results = scope.graph.call(
        Builtin::While, {scope.graph.constant({0}), pick(scope), pick(scope), pick(scope)}, 4,
        first, keep(body.graph));
    scope.pool.insert(scope.pool.end(), results.begin() + 1, results.end());
  }

  Random random_;
  int variables_ = shared_variables;
};

}  // namespace windrow::test
