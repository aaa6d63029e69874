/// \file
/// Checks that a graph's connections make sense, and orders its nodes. Linear in its size.
#pragma once

#include <windrow/graph/graph.hpp>

namespace windrow::detail {

/// The checks and the ordering that follow reading, whatever the graph was read from.
class Wiring {
 public:
  constexpr Wiring(Graph& graph, Status& status) noexcept : graph_{graph}, status_{status} {}

  /// False, with the status set, if the graph is refused.
  constexpr bool run() noexcept { return find_writers() && find_readers() && order_nodes(); }

 private:
  /// Always false, so that a check can end in `|| fail(...)`.
  constexpr bool fail(Error error, Subject subject, Index slot, std::int32_t tensor) noexcept {
    status_.about(subject, slot).in_tensor(tensor).error = error;
    return false;
  }

  constexpr bool fail_in(const Node& node) noexcept {
    blame(status_, node);
    return false;
  }

  constexpr bool check_count(Subject subject, Index count, Index least, Index most) noexcept {
    if (count >= least && count <= most) return true;
    fail(Error::CountMismatch, subject, none, none);
    status_.expecting(count < least ? least : most, count);
    return false;
  }

  constexpr bool exists(std::int32_t tensor, Subject subject, Index slot) noexcept {
    if (tensor >= 0 && tensor < graph_.tensors.size) return true;
    if (tensor == none) return fail(Error::Missing, subject, slot, none);
    fail(Error::OutOfRange, Subject::Tensor, none, none);
    status_.expecting(graph_.tensors.size - 1, tensor);
    return false;
  }

  /// Whether the tensor exists, and has no feature that is refused.
  constexpr bool is_usable(std::int32_t index, Subject subject, Index slot) noexcept {
    if (!exists(index, subject, slot)) return false;
    const StoredTensor& tensor = graph_.tensors[index];
    if (tensor.obstacle == Subject::None) return true;
    if (tensor.obstacle == Subject::TypeCode)
      status_.given(static_cast<std::int8_t>(tensor.position));
    return fail(Error::Unsupported, tensor.obstacle, none, index);
  }

  /// Whether it needs no operator that knows about scales for each channel, or about int4.
  constexpr bool is_plain(std::int32_t index) noexcept {
    const StoredTensor& tensor = graph_.tensors[index];
    if (tensor.type != DataType::Int4 && !tensor.has_channel_scales()) return true;
    return fail(Error::Unsupported,
                tensor.has_channel_scales() ? Subject::PerChannelScales : Subject::Int4, none,
                index);
  }

  constexpr bool write(std::int32_t index, Subject subject, Index slot,
                       std::int32_t node) noexcept {
    if (!is_usable(index, subject, slot)) return false;
    StoredTensor& tensor = graph_.tensors[index];
    if (tensor.origin != Origin::None) return fail(Error::WrittenTwice, subject, slot, index);
    const bool takes_scales = node == none || graph_.nodes[node].op->signature->densifies;
    if ((!takes_scales || tensor.type == DataType::Int4) && !is_plain(index)) return false;
    tensor.origin = node == none ? Origin::Input : Origin::Node;
    tensor.producer = node;
    return true;
  }

  constexpr bool read(std::int32_t index, Subject subject, Index slot, bool is_weights) noexcept {
    if (!is_usable(index, subject, slot)) return false;
    StoredTensor& tensor = graph_.tensors[index];
    ++tensor.readers;
    // A constant with no elements has no bytes to be told by.
    if (tensor.origin == Origin::None && graph_.size(tensor) == 0) tensor.origin = Origin::Constant;
    if (tensor.origin == Origin::None) return fail(Error::NeverWritten, subject, slot, index);
    return is_weights || is_plain(index);
  }

  constexpr bool find_writers() noexcept {
    for (Index slot = 0; slot < graph_.inputs.size; ++slot)
      if (!write(graph_.inputs[slot].tensor, Subject::Input, slot, none)) return false;
    for (std::int32_t index = 0; index < graph_.nodes.size; ++index) {
      const Node& node = graph_.nodes[index];
      const Signature& signature = *node.op->signature;
      if (!check_count(Subject::Input, node.inputs, signature.min_inputs, signature.max_inputs) ||
          !check_count(Subject::Output, node.outputs, signature.outputs, signature.max_outputs))
        return fail_in(node);
      Index slot = 0;
      for (const std::int32_t tensor : graph_.outputs_of(node))
        if (!write(tensor, Subject::Output, slot++, index)) return fail_in(node);
    }
    return true;
  }

  /// Whether the operator deals with an input that has this feature.
  static constexpr bool takes(const Signature& signature, Index slot, Subject obstacle) noexcept {
    if (obstacle == Subject::Sparsity)
      return signature.densifies ||
             (signature.takes_sparse_weights && slot == signature.weights_slot);
    return obstacle == Subject::Variable && slot < 32 &&
           (signature.variable_slots >> slot & 1) != 0;
  }

  constexpr bool find_readers() noexcept {
    for (const Node& node : graph_.nodes) {
      const Signature& signature = *node.op->signature;
      for (Index slot = 0; slot < node.inputs; ++slot) {
        const std::int32_t tensor = graph_.edges[node.first_edge + slot];
        if (tensor == none && slot >= signature.min_inputs) continue;
        if (!exists(tensor, Subject::Input, slot)) return fail_in(node);
        if (takes(signature, slot, graph_.tensors[tensor].obstacle)) continue;
        if (!read(tensor, Subject::Input, slot, signature.takes_channel_scales(slot)))
          return fail_in(node);
      }
    }
    for (Index slot = 0; slot < graph_.outputs.size; ++slot)
      if (!read(graph_.outputs[slot].tensor, Subject::Output, slot, false)) return false;
    return true;
  }

  /// Depth first, from each node in turn, so an order that already works is kept. A node's
  /// `next_input` is `none` before its visit, and past `inputs` after it.
  constexpr bool order_nodes() noexcept {
    graph_.order.size = 0;
    for (std::int32_t root = 0; root < graph_.nodes.size; ++root) {
      if (graph_.nodes[root].next_input != none) continue;
      graph_.nodes[root].next_input = 0;
      for (std::int32_t at = root; at != none;) {
        Node& node = graph_.nodes[at];
        const std::int32_t slot = node.next_input++;
        if (slot == node.inputs) {
          graph_.order.push(at);
          at = node.consumer;
          continue;
        }
        const std::int32_t tensor = graph_.edges[node.first_edge + slot];
        if (tensor == none || graph_.tensors[tensor].producer == none) continue;
        Node& producer = graph_.nodes[graph_.tensors[tensor].producer];
        if (producer.next_input > producer.inputs) continue;
        if (producer.next_input != none)
          return fail(Error::Cycle, Subject::Input, slot, tensor) || fail_in(node);
        producer.next_input = 0;
        producer.consumer = std::exchange(at, graph_.tensors[tensor].producer);
      }
    }
    return true;
  }

  Graph& graph_;
  Status& status_;
};

}  // namespace windrow::detail
