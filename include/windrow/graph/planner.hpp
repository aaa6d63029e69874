/// \file
/// What an operator's `prepare` works with: its node's operands, and the means to turn them into
/// views and steps.
#pragma once

#include <initializer_list>
#include <windrow/graph/plan_writer.hpp>

namespace windrow {

namespace detail {
struct PlannerAccess;

/// One node's share of a graph and of its plan.
struct NodeContext {
  const GraphTensor* tensors;
  Value* values;
  std::span<const std::int32_t> inputs;
  std::span<const std::int32_t> outputs;
  const Byte* descriptor;
  const Graph* graph;  ///< Null for a conversion that is no node of a graph.
};
}  // namespace detail

/// Plans one node. `prepare` must behave the same each time it is called: it runs once to count
/// memory and once to fill it. If a tensor is too large, the calls here go on with an empty one,
/// and the node is refused when `prepare` returns.
class Planner {
 public:
  /// \cond
  constexpr Planner(detail::PlanWriter& writer, const detail::NodeContext& node) noexcept
      : writer_{writer}, node_{node} {}
  /// \endcond

  /// What the operator's `parse` stored, or what the builder was given.
  template <typename Descriptor>
  [[nodiscard]] constexpr Descriptor descriptor() const noexcept {
    return detail::load<Descriptor>(node_.descriptor);
  }

  [[nodiscard]] constexpr Index input_count() const noexcept {
    return static_cast<Index>(node_.inputs.size());
  }

  /// An input, which may be strided. One that is absent is not `present()`.
  [[nodiscard]] constexpr const Value& input(Index slot) const noexcept {
    const std::int32_t tensor = input_tensor(slot);
    return tensor == detail::none ? absent : node_.values[tensor];
  }

  /// The type and quantisation that the model gives an output. The shape may be a placeholder.
  [[nodiscard]] constexpr const TensorInfo& declared_output(Index slot = 0) const noexcept {
    return node_.tensors[node_.outputs[static_cast<std::size_t>(slot)]].info;
  }

  /// The elements of an input that holds indices or a shape. int64 is clamped to int32.
  constexpr Result<IndexList> integers(Index slot) const noexcept {
    const Value& value = input(slot);
    Status status;
    if (!value.present())
      status.error = Error::Missing;
    else if (value.type != DataType::Int32 && value.type != DataType::Int64)
      status.expecting(DataType::Int32, value.type).error = Error::TypeMismatch;
    else if (value.size() > IndexList::capacity)
      status.expecting(IndexList::capacity, value.size()).error = Error::TooLarge;
    else if (!value.place.known)
      status.error = Error::NotConstant;
    if (!status) return status.about(Subject::Input, slot);
    IndexList list;
    for (Index i = 0; i < value.size(); ++i) list.push_back(integer_at(value, i));
    return list;
  }

  /// The same, or `fallback` if the node has no such input.
  constexpr Result<IndexList> integers_or(Index slot, const IndexList& fallback) const noexcept {
    return slot < input_count() ? integers(slot) : fallback;
  }

  /// A new dense tensor, of the first output's declared type and quantisation.
  constexpr Value allocate(const Shape& shape) noexcept {
    return allocate({declared_output().type, shape, declared_output().quantization});
  }

  /// A new dense tensor. Its space is reused once its last reader has run.
  constexpr Value allocate(const TensorInfo& info) noexcept {
    return writer_.add_buffer(info, detail::Space::Arena);
  }

  /// `value` if it is dense or absent, or else a dense copy. The copy of a constant is constant.
  constexpr Value dense(const Value& value) noexcept {
    return is_dense(value.layout) ? value : writer_.clone(value);
  }

  /// Adds a step that copies between two views of one type. `from` may broadcast.
  constexpr void copy(const Value& from, const Value& to) noexcept { writer_.copy(from, to); }

  /// Adds a step. `parameters` is copied, and must have no padding and no pointers.
  template <typename Parameters, std::size_t count>
  constexpr void emit(Routine run, const Parameters& parameters,
                      const Value* const (&inputs)[count], const Value& output,
                      const Work& work = {}) noexcept {
    static_assert(count <= Call::max_inputs, "a step reads at most Call::max_inputs tensors");
    static_assert(std::is_trivially_copyable_v<Parameters> && alignof(Parameters) <= 8);
    detail::with_bytes_of(
        parameters, [&](const auto& bytes) { writer_.emit(run, bytes, inputs, output, work); });
  }

  /// Bytes that a `constexpr` routine computes once from constants: at load, or in the compiler.
  /// Its call has `output` at the first unit of its range, and inputs at any alignment.
  template <typename Parameters, std::size_t count>
  constexpr Value derive(Routine fill, const Parameters& parameters,
                         const Value* const (&constants)[count], Index units,
                         Index unit_bytes) noexcept {
    const Value result =
        writer_.add_buffer({DataType::UInt8, {units, unit_bytes}}, detail::Space::Derived);
    emit(fill, parameters, constants, result, {.units = units});
    return result;
  }

  /// Makes `value`, which may be any view, the node's output. It takes the declared quantisation.
  constexpr Status set_output(const Value& value, Index slot = 0) noexcept {
    const TensorInfo& declared = declared_output(slot);
    if (value.type != declared.type)
      return Status{Error::TypeMismatch, Subject::Output}.in_slot(slot).expecting(value.type,
                                                                                  declared.type);
    Value& output = node_.values[node_.outputs[static_cast<std::size_t>(slot)]];
    output = value;
    output.quantization = declared.quantization;
    return {};
  }

  /// Whether weights may be copied into an order that suits the kernel.
  [[nodiscard]] constexpr bool repack_weights() const noexcept {
    return writer_.options().repack_weights;
  }

  /// The scales of the input in `Signature::weights_slot`, if it has one for each channel.
  struct ChannelScales {
    Value values;  ///< Constant floats at any alignment, for `derive`. Absent if there are none.
    const Byte* data;  ///< The same floats, to be checked.
    Index axis;        ///< The axis of the input that they lie along, and whose extent they have.
  };

  constexpr ChannelScales channel_scales(Index slot) noexcept {
    const detail::ChannelScales& scales = node_.tensors[input_tensor(slot)].channels;
    if (scales.count == 0) return {absent, nullptr, 0};
    return {writer_.add_buffer({DataType::UInt8, {scales.count, 4}}, detail::Space::Constant, 0,
                               scales.data),
            scales.data, scales.axis};
  }

 private:
  friend struct detail::PlannerAccess;

  static constexpr Value absent{};

  [[nodiscard]] constexpr std::int32_t input_tensor(Index slot) const noexcept {
    return slot < input_count() ? node_.inputs[static_cast<std::size_t>(slot)] : detail::none;
  }

  static constexpr std::int32_t integer_at(const Value& value, Index position) noexcept {
    const Byte* const at = value.place.data + value.place.offset +
                           detail::offset_of(value.layout, position) * size_of(value.type);
    if (value.type == DataType::Int32) return detail::load<std::int32_t>(at);
    return static_cast<std::int32_t>(detail::clamp<std::int64_t>(detail::load<std::int64_t>(at),
                                                                 detail::lowest<std::int32_t>,
                                                                 detail::highest<std::int32_t>));
  }

  detail::PlanWriter& writer_;
  const detail::NodeContext& node_;
};

namespace detail {

/// What the library's own operators may use beyond a `Planner`'s public calls.
struct PlannerAccess {
  static constexpr PlanWriter& writer(Planner& planner) noexcept { return planner.writer_; }
  static constexpr const NodeContext& node(Planner& planner) noexcept { return planner.node_; }
};

}  // namespace detail
}  // namespace windrow
