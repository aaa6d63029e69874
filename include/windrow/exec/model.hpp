/// \file
/// A model that was verified and planned. It never changes, so threads can share it.
#pragma once

#include <concepts>
#include <windrow/exec/io_description.hpp>
#include <windrow/exec/saved_state.hpp>

namespace windrow {

/// An input or an output: its index, its tensor's name, or its name in the model's signature.
class PortId {
 public:
  constexpr PortId(std::integral auto index) noexcept  // NOLINT(*-explicit-*)
      : index_{static_cast<Index>(index)} {}
  template <std::convertible_to<std::string_view> Text>
  constexpr PortId(const Text& name) noexcept  // NOLINT(*-explicit-*)
      : name_{name}, named_{true} {}

  /// \cond
  /// An index into `ports`, or `none`.
  [[nodiscard]] constexpr Index find(const detail::Table<detail::Port>& ports) const noexcept {
    if (!named_) return index_ >= 0 && index_ < ports.size ? index_ : detail::none;
    for (const auto member : {&detail::Port::signature_name, &detail::Port::name})
      for (Index port = 0; port < ports.size; ++port)
        if (!name_.empty() && ports[port].*member == name_) return port;
    return detail::none;
  }

  constexpr Status not_found(Subject side) const noexcept {
    return named_ ? Status{Error::UnknownName, side}
                  : Status{Error::OutOfRange, side}.given(index_);
  }
  /// \endcond

 private:
  Index index_ = 0;
  std::string_view name_;
  bool named_ = false;
};

/// An input or an output, as the model has it.
struct PortInfo {
  Index index = 0;
  TensorInfo info{};
  Name name{};            ///< Of its tensor or layer.
  Name signature_name{};  ///< Empty if the model has no signature.
};

namespace detail {

/// The head of a model's storage.
struct ModelData {
  Graph graph;
  const Plan* plan = nullptr;
  const OperatorSet* operators = nullptr;
  PlanOptions options;
  Index storage_bytes = 0;
  Index plan_bytes = 0;
};

/// The memory of an execution: its ports' descriptions, its state, its arena, and other threads'
/// scratch.
inline Index execution_bytes(const Plan& plan, Index threads) noexcept {
  Storage memory;
  memory.take(plan.inputs.size + plan.outputs.size, sizeof(PortDescription));
  memory.take(plan.state_bytes + plan.arena_bytes, 1, tensor_alignment);
  memory.take(max_of<Index>(threads, 1) - 1, static_cast<std::size_t>(plan.scratch_bytes));
  return memory.needed();
}

}  // namespace detail

/// A handle to a loaded model, one pointer wide. It is valid while the model's bytes and its
/// storage are there and unchanged. Made by `load_model`.
class Model {
 public:
  /// \cond
  constexpr Model() noexcept = default;
  constexpr explicit Model(const detail::ModelData* data) noexcept : data_{data} {}
  [[nodiscard]] constexpr const detail::ModelData& internals() const noexcept { return *data_; }
  /// \endcond

  [[nodiscard]] Format format() const noexcept { return data_->graph.format; }
  [[nodiscard]] Index input_count() const noexcept { return data_->graph.inputs.size; }
  [[nodiscard]] Index output_count() const noexcept { return data_->graph.outputs.size; }

  Result<PortInfo> input(PortId id) const noexcept {
    return describe(id, Subject::Input, data_->graph.inputs, data_->plan->inputs);
  }

  /// With its inferred shape; with the declared one if `needs_input_values()`.
  Result<PortInfo> output(PortId id) const noexcept {
    return describe(id, Subject::Output, data_->graph.outputs, data_->plan->outputs);
  }

  /// Whether an input sets slice bounds or a target shape, or has a dynamic axis that cannot be 1.
  /// Such a model is planned by each execution, once its inputs are resized and bound.
  [[nodiscard]] bool needs_input_values() const noexcept { return data_->plan->pending; }

  /// The least storage that loads this model with these operators and options.
  [[nodiscard]] std::size_t storage_bytes() const noexcept { return size(data_->storage_bytes); }

  /// Intermediate tensors and one thread's scratch.
  [[nodiscard]] std::size_t arena_bytes() const noexcept { return size(data_->plan->arena_bytes); }

  /// What operators keep from one run to the next.
  [[nodiscard]] std::size_t state_bytes() const noexcept { return size(data_->plan->state_bytes); }

  /// What `Execution::save_state` writes.
  [[nodiscard]] std::size_t saved_state_bytes() const noexcept {
    return detail::StateFormat{detail::PartsOf{*data_->plan}}.bytes();
  }

  /// The memory that `Execution::create` needs: the arena, the state, and a record of each input
  /// and output.
  [[nodiscard]] std::size_t execution_bytes(Index threads = 1) const noexcept {
    return size(detail::execution_bytes(*data_->plan, threads));
  }

  /// The part of the storage that holds the plan. An execution that changes an input's shape
  /// needs about as much of its own.
  [[nodiscard]] std::size_t plan_bytes() const noexcept { return size(data_->plan_bytes); }

 private:
  static constexpr std::size_t size(Index bytes) noexcept {
    return static_cast<std::size_t>(bytes);
  }

  static Result<PortInfo> describe(PortId id, Subject subject,
                                   const detail::Table<detail::Port>& ports,
                                   const detail::Table<Value>& values) noexcept {
    const Index index = id.find(ports);
    if (index == detail::none) return id.not_found(subject);
    return PortInfo{index, values[index].info(), ports[index].name, ports[index].signature_name};
  }

  const detail::ModelData* data_ = nullptr;
};

}  // namespace windrow
