/// \file
/// Writes .tflite files of several subgraphs, which a `GraphBuilder` cannot describe.
#pragma once

#include <string>
#include <vector>
#include <windrow/core/operator_codes.hpp>
#include <windrow/flatbuffers/builder.hpp>

namespace windrow::test {

/// Every tensor is a vector: of int32, but for conditions and handles.
struct TfliteModel {
  using Numbers = std::vector<std::int32_t>;

  enum Type : std::int8_t { Int32 = 2, Bool = 6, Resource = 13 };

  struct Tensor {
    Type type = Int32;
    std::int32_t length = 0;
    Numbers constant{};
  };

  struct Node {
    Builtin op;
    Numbers inputs{};
    Numbers outputs{};
    std::int32_t first = 0;  ///< The subgraphs that it calls. For a handle, its variable's number.
    std::int32_t second = 0;
  };

  struct Subgraph {
    std::vector<Tensor> tensors{};
    std::vector<Node> nodes{};
    Numbers inputs{};
    Numbers outputs{};
    std::string signature{};

    std::int32_t add(const Tensor& tensor) {
      tensors.push_back(tensor);
      return static_cast<std::int32_t>(tensors.size() - 1);
    }
    std::int32_t input(std::int32_t length) { return inputs.emplace_back(add({Int32, length})); }
    std::int32_t constant(const Numbers& values) {
      return add({Int32, static_cast<std::int32_t>(values.size()), values});
    }

    /// Only the shapes of inputs and constants count, so a result's is left empty.
    std::int32_t node(Builtin op, const Numbers& operands, Type type = Int32, int first = 0) {
      nodes.push_back({op, operands, {add({type})}, first});
      return nodes.back().outputs[0];
    }
    Numbers call(Builtin op, const Numbers& operands, std::size_t count, int first,
                 int second = 0) {
      Numbers results;
      while (results.size() < count) results.push_back(add({}));
      nodes.push_back({op, operands, results, first, second});
      return results;
    }

    std::int32_t handle(int variable) { return node(Builtin::VarHandle, {}, Resource, variable); }
    std::int32_t read(int variable) { return node(Builtin::ReadVariable, {handle(variable)}); }
    void assign(int variable, std::int32_t value) {
      call(Builtin::AssignVariable, {handle(variable), value}, 0, 0);
    }
    std::int32_t less(std::int32_t a, std::int32_t b) { return node(Builtin::Less, {a, b}, Bool); }
    std::int32_t slice(std::int32_t x, std::int32_t begin, std::int32_t size) {
      return node(Builtin::Slice, {x, constant({begin}), constant({size})});
    }
  };

  std::vector<Subgraph> subgraphs;

  [[nodiscard]] std::vector<Byte> bytes() const {
    fb::Builder counter;
    static_cast<void>(write(counter));
    std::vector<Byte> file(counter.size());
    fb::Builder builder{file};
    return write(builder).ok() ? file : std::vector<Byte>{};
  }

 private:
  using References = std::vector<fb::Reference>;

  static fb::Reference write(fb::Builder& to, const Node& node, std::size_t code) {
    using fb::Field;
    const bool is_handle = node.op == Builtin::VarHandle;
    const std::uint8_t tag = is_handle                      ? 111
                             : node.op == Builtin::If       ? 92
                             : node.op == Builtin::While    ? 93
                             : node.op == Builtin::CallOnce ? 103
                                                            : 0;
    const fb::Reference options = is_handle
                                      ? to.table(Field{1, to.string(std::to_string(node.first))})
                                      : to.table(Field{0, node.first}, Field{1, node.second});
    return to.table(Field{0, static_cast<std::uint32_t>(code)}, Field{1, to.vector(node.inputs)},
                    Field{2, to.vector(node.outputs)}, Field{3, tag}, Field{4, options});
  }

  Result<std::span<const Byte>> write(fb::Builder& to) const {
    using fb::Field;
    References buffers{to.table()}, codes, graphs, signatures;
    for (const Subgraph& graph : subgraphs) {
      References tensors, nodes;
      for (const Tensor& tensor : graph.tensors) {
        const auto buffer =
            static_cast<std::uint32_t>(tensor.constant.empty() ? 0 : buffers.size());
        const std::span data{reinterpret_cast<const Byte*>(tensor.constant.data()),
                             4 * tensor.constant.size()};
        if (buffer != 0) buffers.push_back(to.table(Field{0, to.raw_vector(data, 1)}));
        tensors.push_back(to.table(Field{0, to.vector(Numbers{tensor.length})},
                                   Field{1, tensor.type}, Field{2, buffer}));
      }
      for (const Node& node : graph.nodes) {
        nodes.push_back(write(to, node, codes.size()));
        codes.push_back(to.table(Field{3, node.op}));
      }
      if (!graph.signature.empty())
        signatures.push_back(to.table(Field{2, to.string(graph.signature)},
                                      Field{4, static_cast<std::uint32_t>(graphs.size())}));
      graphs.push_back(to.table(Field{0, to.vector(tensors)}, Field{1, to.vector(graph.inputs)},
                                Field{2, to.vector(graph.outputs)}, Field{3, to.vector(nodes)}));
    }
    return to.finish(to.table(Field{0, 3}, Field{1, to.vector(codes)}, Field{2, to.vector(graphs)},
                              Field{4, to.vector(buffers)}, Field{7, to.vector(signatures)}),
                     "TFL3");
  }
};

}  // namespace windrow::test
