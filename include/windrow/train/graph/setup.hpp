/// \file
/// What a trainer and the graph that it runs agree on. The graph has three inputs and no outputs:
/// a sample, the trainer's numbers, which it changes, and a `Request`.
#pragma once

#include <windrow/core/strict_float.hpp>
#include <windrow/graph/planner.hpp>
#include <windrow/train/options.hpp>

namespace windrow::detail::train {

inline constexpr Index sample_port = 0, numbers_port = 1, request_port = 2;

/// The value of each is how many moments it keeps for a parameter.
enum class Rule : std::int32_t { Descent, Momentum, Adam };

/// What was settled when the graph was written: the descriptor of its LOSS and UPDATE nodes.
struct Setup {
  Loss loss;
  Rule rule;
  float learning_rate;
  float decay[2];  ///< Of each moment.
  float epsilon;
  float beta;  ///< What turns the logits into `z`.
  std::int32_t batch_size;
  std::int32_t pass_size;  ///< The samples that go through the graph at once.
  std::int32_t parameters;
  std::int16_t sums_losses;
  /// Not 0 if each gradient is added straight to its weights, so that none is kept.
  std::int16_t is_direct;

  /// The numbers are arrays that lie this far apart: the parameters, each moment, the gradients.
  [[nodiscard]] constexpr Index pitch() const noexcept { return align_up(parameters, 16); }
  [[nodiscard]] constexpr Index moments() const noexcept { return static_cast<Index>(rule); }
  [[nodiscard]] constexpr Index first_gradient() const noexcept {
    return is_direct != 0 ? 0 : (1 + moments()) * pitch();
  }
  [[nodiscard]] constexpr Index numbers() const noexcept { return first_gradient() + pitch(); }
};

/// Keeps the bytes of all the numbers within 32 bits.
inline constexpr Index max_parameters = 60'000'000;

/// One pass through the graph.
struct Request {
  bool learns = false;   ///< Add up the gradients. A loss that is not finite withdraws this,
  bool updates = false;  ///< and this: then apply them, and clear them.
  Index samples = 0;     ///< They follow each other, at the sample's port.
  const float* expected = nullptr;  ///< Or null, for no loss.
  float* outputs = nullptr;         ///< Or null.
  float weight = 0;                 ///< Of each sample's gradient.
  float rate = 0;                   ///< Of the update.
  float loss = 0;                   ///< Each sample's is added.
};

/// Holds under fast maths too.
constexpr bool is_finite(float value) noexcept {
  return is_between(value, lowest<float>, highest<float>);
}

/// The descriptor of a PARAMETER node.
struct Parameter {
  std::int32_t constant;  ///< The tensor that it starts as.
  std::int32_t first;     ///< Its place among the parameters.
  std::int32_t size;
};

constexpr Signature own_signature(std::string_view name, std::int32_t outputs = 0) noexcept {
  return {.name = name,
          .builtin = Builtin::None,
          .min_inputs = 0,
          .max_inputs = max_operands,
          .outputs = outputs};
}

/// From the first sample and the request, to as many samples as a pass takes.
inline constexpr Signature samples_signature = own_signature("SAMPLES", 1);
/// From the numbers and the constant that it starts as, to a filter or a bias.
inline constexpr Signature parameter_signature = own_signature("PARAMETER", 1);
/// Reads the output, the logits and the request. The way back follows it.
inline constexpr Signature loss_signature = own_signature("LOSS");
/// Reads the numbers and the request. It is the last node.
inline constexpr Signature update_signature = own_signature("UPDATE");

constexpr bool is_a(const Node& node, const Signature& signature) noexcept {
  return node.op->signature->builtin == Builtin::None && node.op->signature->name == signature.name;
}

constexpr bool is_one_of(const Node& node, std::initializer_list<Builtin> codes) noexcept {
  for (const Builtin code : codes)
    if (node.op->signature->builtin == code) return true;
  return false;
}

constexpr bool is_layer(const Node& node) noexcept {
  return is_one_of(node, {Builtin::Conv2D, Builtin::DepthwiseConv2D, Builtin::FullyConnected});
}

template <typename Descriptor>
constexpr Descriptor descriptor_of(const Graph& graph, const Node& node) noexcept {
  return load<Descriptor>(graph.descriptors.data + node.descriptor);
}

/// The graph's last lookup rows are notes on the model's tensors. A note's `value` is the tensor
/// that stands for the gradient, or `none` if there is nothing to learn from it.
constexpr Keyed& note_on(const Graph& graph, std::int32_t tensor) noexcept {
  return graph.lookup[graph.lookup.size - 1 - tensor];
}

constexpr std::int32_t gradient_tensor(const Graph& graph, std::int32_t tensor) noexcept {
  return tensor == none ? none : note_on(graph, tensor).value;
}

constexpr bool is_parameter(const Graph& graph, std::int32_t tensor) noexcept {
  if (tensor == none || graph.tensors[tensor].producer == none) return false;
  return is_a(graph.nodes[graph.tensors[tensor].producer], parameter_signature);
}

}  // namespace windrow::detail::train
