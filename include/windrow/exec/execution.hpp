/// \file
/// Runs a model on the caller's buffers, in the caller's memory. It never allocates.
#pragma once

#include <windrow/exec/claim.hpp>
#include <windrow/exec/model.hpp>
#include <windrow/exec/observer.hpp>
#include <windrow/exec/own_plan.hpp>
#include <windrow/exec/progress.hpp>
#include <windrow/tensor/accessor.hpp>

namespace windrow {

/// What an execution keeps between runs.
struct ExecutionContext {
  IoDescription desc{};
  /// An input's shape, or a port's type or layout, has changed since the last plan was made.
  bool shape_updated = false;
  ExecutionOptions options{};
};

class Execution;

namespace detail {

/// The members of an `Execution` that move as plain bytes.
class ExecutionData {
  friend Execution;

  /// The state that has been started, for plans with this key.
  struct KeptState {
    std::uint32_t key = 0;
    Index bytes = 0;
  };

  const ModelData* model_ = nullptr;
  const Plan* plan_ = nullptr;
  bool checked_ = false;
  bool unfused_ = false;
  std::uint8_t work_cap_bits_ = std::countr_zero(default_work_cap);
  std::uint8_t generation_ = 0;  // Counts checks, so that a run in slices notices a change.
  ExecutionContext context_;
  Memory memory_;
  Byte* state_ = nullptr;  // The arena follows.
  KeptState kept_state_;
  Scheduler scheduler_;
  GroupRunner run_group_ = run_on_this_thread;
  PlanStorage plan_storage_;
  // Set by the calls that can make it necessary, so that a program without them does not link it.
  Status (*replan_)(Execution&) noexcept = nullptr;
};

}  // namespace detail

/// One user of a `Model`: its buffers, its arena and, if it departs from the model's shapes, types
/// or layouts, a plan of its own. Use each from one thread at a time. A refusal leaves the
/// execution usable, and writes no output unless a step failed on the data.
class Execution : private detail::ExecutionData {
 public:
  /// \cond
  Execution() noexcept = default;
  /// \endcond
  Execution(Execution&&) noexcept = default;
  Execution& operator=(Execution&&) noexcept = default;

  /// `memory` needs `model.execution_bytes()`, and must be left alone between runs. An execution
  /// that had it before is refused from now on.
  static Result<Execution> create(Model model, Memory memory) noexcept {
    Execution execution;
    WINDROW_TRY(execution.start(model, memory, model.execution_bytes()));
    return execution;
  }

  [[nodiscard]] Model model() const noexcept { return Model{model_}; }
  [[nodiscard]] const ExecutionContext& context() const noexcept { return context_; }
  [[nodiscard]] ExecutionOptions& options() noexcept { return context_.options; }

  /// \name Binding
  /// A binding lasts until it is replaced. `execute` checks size, alignment and overlap.
  ///@{
  Status set_input(PortId id, const void* buffer, std::size_t bytes) noexcept {
    return bind(Subject::Input, id, const_cast<void*>(buffer), bytes);
  }

  Status set_output(PortId id, void* buffer, std::size_t bytes) noexcept {
    return bind(Subject::Output, id, buffer, bytes);
  }

  /// The tensor must be dense, and have the port's type and its shape, but for axes of extent 1.
  template <detail::Borrowed A>
  Status set_input(PortId id, A&& tensor) noexcept {
    return bind(Subject::Input, id, data_type_of<ValueOf<A>>, BoundedLayout{tensor.layout()},
                const_cast<ValueOf<A>*>(tensor.data()));
  }

  template <WritableTensor A>
  Status set_output(PortId id, A&& tensor) noexcept {
    return bind(Subject::Output, id, data_type_of<ValueOf<A>>, BoundedLayout{tensor.layout()},
                tensor.data());
  }
  ///@}

  /// An input's shape, type, layout and buffer.
  Result<PortDescription> input(PortId id) noexcept { return describe(Subject::Input, id); }

  /// The same for an output. It plans first if need be, so the shape is never stale.
  Result<PortDescription> output(PortId id) noexcept { return describe(Subject::Output, id); }

  /// \name Departing from the model
  /// Each of these sets `shape_updated` if it changes anything. The plan that follows needs
  /// `set_plan_storage`, and perhaps more memory.
  ///@{
  Status set_input_shape(PortId id, const Shape& shape) noexcept {
    return change(Subject::Input, id, [&](PortDescription& port) { port.info.shape = shape; });
  }

  /// Has the input converted from this type, as QUANTIZE or DEQUANTIZE would.
  Status set_input_type(PortId id, DataType type, Quantization quantization = {}) noexcept {
    return set_type(Subject::Input, id, type, quantization);
  }

  Status set_output_type(PortId id, DataType type, Quantization quantization = {}) noexcept {
    return set_type(Subject::Output, id, type, quantization);
  }

  /// For rank 4. With NCHW the caller's axes are the model's 0, 3, 1, 2, and the shape follows.
  Status set_input_layout(PortId id, DataLayout layout) noexcept {
    return set_layout(Subject::Input, id, layout);
  }

  Status set_output_layout(PortId id, DataLayout layout) noexcept {
    return set_layout(Subject::Output, id, layout);
  }

  /// Room for a plan of this execution's own: about `Model::plan_bytes()`.
  void set_plan_storage(Memory storage) noexcept { use_plan_storage({storage}); }

  /// Plans now, if anything has changed. `execute` and `output` do so themselves.
  Status plan() noexcept {
    if (!claim_.holds()) return taken();
    if (replan_ != nullptr) return replan_(*this);
    if (plan_->pending || wants_unfused()) return Status{Error::Missing, Subject::PlanStorage};
    return {};
  }

  /// The memory that the current shapes and threads need.
  Result<std::size_t> memory_bytes() noexcept {
    WINDROW_TRY(plan());
    return static_cast<std::size_t>(detail::execution_bytes(*plan_, scheduler_.threads()));
  }

  /// Moves into other memory, with its state. The old memory is read during this call, and free
  /// after it.
  Status set_memory(Memory memory) noexcept {
    if (!claim_.holds()) return taken();
    const auto* const old = reinterpret_cast<const Byte*>(ports().data());
    const auto bytes = static_cast<std::size_t>(state_ + kept_state_.bytes - old);
    if (const std::size_t needed = bytes + detail::tensor_alignment - 1; memory.size() < needed)
      return detail::too_small(Subject::Memory, needed, memory);
    use_memory(memory);
    if (bytes > 0) __builtin_memmove(static_cast<void*>(ports().data()), old, bytes);
    claim_.take(ports());
    bind_ports_in_arena();
    return {};
  }
  ///@}

  /// Spreads each large step over threads. The results do not depend on their number, but the
  /// memory does: see `Model::execution_bytes`.
  void set_scheduler(const Scheduler& scheduler) noexcept {
    scheduler_ = scheduler;
    run_group_ = scheduler.threads() > 1 ? detail::run_on_threads : detail::run_on_this_thread;
    checked_ = false;
  }

  /// Stops a run whose loops do more than this, rounded up to a power of two. See
  /// `default_work_cap`.
  void set_work_cap(std::uint64_t work) noexcept {
    work = detail::clamp<std::uint64_t>(work, 1, detail::most_work);
    work_cap_bits_ = static_cast<std::uint8_t>(std::bit_width(work - 1));
  }

  /// \name State
  ///@{
  /// Has the next run begin from the starting state.
  void reset() noexcept {
    kept_state_ = {};
    checked_ = false;
  }

  /// Writes `Model::saved_state_bytes()`, which any execution or `StaticModel` of the model can
  /// take up.
  Status save_state(Memory saved) noexcept {
    WINDROW_TRY(plan());
    return saved_form().save(kept_state_.key != 0 ? state_ : nullptr, saved);
  }

  /// Has the next run begin from what was saved. A refusal leaves the state as it was.
  Status restore_state(std::span<const Byte> saved) noexcept {
    WINDROW_TRY(check_memory());
    const Result<bool> was_started = saved_form().check(saved);
    WINDROW_TRY(was_started);
    reset();
    if (!*was_started) return {};
    keep_state();
    saved_form().restore(saved, state_);
    return {};
  }

  /// Copies the named variables that `other` has too. It may run another signature of the file.
  Status take_variables(Execution& other) noexcept {
    WINDROW_TRY(other.plan());
    WINDROW_TRY(check_memory());
    if (other.kept_state_.key == 0) return {};
    keep_state();
    detail::copy_variables(detail::PartsOf{*other.plan_}, other.state_, detail::PartsOf{*plan_},
                           state_);
    return {};
  }
  ///@}

  /// Runs the model. Inputs are left intact, unless the model has them in its arena.
  Status execute() {
    Status status = is_ready() ? Status{} : check();
    if (status.ok()) [[likely]]
      run(frame_for(status));
    return status;
  }

  /// Goes on with a run until about `work` is done, on this thread and with no observer. A unit is
  /// five to twenty instructions of a Cortex-M4. Between slices, leave the buffers alone and
  /// start no other run. A change of binding, shape or state ends the run, with a refusal.
  Status execute_for(Progress& progress, Index work) {
    detail::Slice slice{progress, work};
    Status status = slice.at.pending ? resume(slice.at.generation)
                    : is_ready()     ? Status{}
                                     : check();
    slice.at.pending = true;
    slice.at.generation = generation_;
    if (!status || frame_for(status).run_slice(slice, model_->graph)) slice.end_run();
    return status;
  }

  /// \cond
  [[nodiscard]] const detail::Plan& internals() const noexcept { return *plan_; }

 protected:
  /// Whether the last check still holds. Input values that set shapes can change at any time.
  [[nodiscard]] bool is_ready() const noexcept {
    return checked_ && claim_.holds() && !model_->plan->pending && unfused_ == wants_unfused();
  }

  Status start(Model model, Memory memory, std::size_t needed) noexcept {
    model_ = &model.internals();
    plan_ = model_->plan;
    if (memory.size() < needed) return detail::too_small(Subject::Memory, needed, memory);
    use_memory(memory);
    Index index = 0;
    for (PortDescription& port : ports()) new (&port) PortDescription{plan_->port(index++).info()};
    claim_.take(ports());
    context_.shape_updated = plan_->pending;
    bind_ports_in_arena();
    return detail::has_aligned_weights(*plan_) ? Status{}
                                               : Status{Error::Misaligned, Subject::Constant};
  }

  void use_plan_storage(const detail::PlanStorage& storage) noexcept {
    plan_storage_ = storage;
    allow_replanning();
    if (plan_ != model_->plan) invalidate_plan();
  }
  /// \endcond

 private:
  static Status taken() noexcept { return Status{Error::Taken, Subject::Memory}; }

  WINDROW_INLINE detail::Frame frame_for(Status& status) const noexcept {
    return {*plan_, context_.desc, state_, &status, {work_cap_bits_}};
  }

  void run(const detail::Frame& frame) {
    const ExecutionOptions& wanted = context_.options;
    if (wanted.trace || wanted.profile || wanted.dump_minmax) [[unlikely]] {
      if (wanted.observer) return wanted.observer.run_(model_->graph, frame, wanted, scheduler_);
      frame.refusal->error = Error::Missing;
      frame.refusal->subject = Subject::Observer;
      return;
    }
    const detail::Step* const end = plan_->steps.end();
    for (const auto* step = plan_->steps.begin(); step != end; step += frame.advance_from(*step)) {
      run_group_(frame, *step, scheduler_);
      if (frame.failed_in(*step, model_->graph)) return;
    }
  }

  [[nodiscard]] Status resume(std::uint8_t generation) const noexcept {
    if (!claim_.holds()) return taken();
    return checked_ && generation == generation_ ? Status{} : Status{Error::Interrupted};
  }

  [[nodiscard]] std::span<PortDescription> ports() const noexcept {
    return {context_.desc.inputs.data(),
            context_.desc.inputs.size() + context_.desc.outputs.size()};
  }

  /// Null if there is no such port, or if the records are another execution's.
  [[nodiscard]] PortDescription* find(Subject side, const PortId& id) const noexcept {
    const bool is_input = side == Subject::Input;
    const Index index = id.find(is_input ? model_->graph.inputs : model_->graph.outputs);
    if (index == detail::none || !claim_.holds()) return nullptr;
    return (is_input ? context_.desc.inputs : context_.desc.outputs).data() + index;
  }

  [[nodiscard]] Status not_found(Subject side, const PortId& id) const noexcept {
    return claim_.holds() ? id.not_found(side) : taken();
  }

  Result<PortDescription> describe(Subject side, const PortId& id) noexcept {
    PortDescription* const port = find(side, id);
    if (port == nullptr) return not_found(side, id);
    if (side == Subject::Output || model_->options.io_in_arena) WINDROW_TRY(plan());
    return *port;
  }

  Status bind(Subject side, const PortId& id, void* buffer, std::size_t bytes) noexcept {
    PortDescription* const port = find(side, id);
    if (port == nullptr) return not_found(side, id);
    if (model_->options.io_in_arena) return Status{Error::InArena, side};
    checked_ = checked_ && port->buffer == buffer && port->size == bytes;
    port->buffer = buffer;
    port->size = bytes;
    return {};
  }

  Status bind(Subject side, const PortId& id, DataType type, const BoundedLayout& layout,
              void* data) noexcept {
    PortDescription* const port = find(side, id);
    if (port == nullptr) return not_found(side, id);
    // An output's shape is unknown while the inputs that set it are unbound or disagree.
    const bool has_shape = side == Subject::Input || plan().ok();
    const TensorInfo& info = port->info;
    if (type != info.type) return Status{Error::TypeMismatch, side}.expecting(info.type, type);
    if (!is_dense(layout)) return Status{Error::NotDense, side};
    if (has_shape && !detail::same_but_for_unit_axes(layout.shape(), info.shape))
      return detail::expect_shape(side, layout, info.shape);
    return bind(side, id, data, static_cast<std::size_t>(layout.size() * size_of(type)));
  }

  /// Edits a copy of a port's description, and keeps it if it makes sense.
  template <typename Edit>
  Status change(Subject side, const PortId& id, const Edit& edit) noexcept {
    PortDescription* const found = find(side, id);
    if (found == nullptr) return not_found(side, id);
    PortDescription port = *found;
    edit(port);
    WINDROW_TRY(port.info.shape.check(size_of(port.info.type)));
    if (port.layout != DataLayout::NHWC && port.layout != DataLayout::NCHW)
      return Status{Error::Unsupported, Subject::DataLayout};
    if (port.layout == DataLayout::NCHW && port.info.shape.rank() != 4)
      return Status{Error::RankMismatch, Subject::DataLayout}.expecting(4, port.info.shape.rank());
    if (port.info != found->info || port.layout != found->layout) invalidate_plan();
    *found = port;
    claim_.take(ports());
    return {};
  }

  Status set_type(Subject side, const PortId& id, DataType type,
                  Quantization quantization) noexcept {
    return change(side, id, [&](PortDescription& port) {
      port.info.type = type;
      port.info.quantization = quantization;
    });
  }

  Status set_layout(Subject side, const PortId& id, DataLayout layout) noexcept {
    return change(side, id, [&](PortDescription& port) {
      const Shape old = port.info.shape;
      const Shape& order = layout == DataLayout::NCHW ? detail::nhwc_to_nchw : detail::nchw_to_nhwc;
      if (std::exchange(port.layout, layout) != layout && old.rank() == 4)
        port.info.shape = {old[order[0]], old[order[1]], old[order[2]], old[order[3]]};
    });
  }

  void allow_replanning() noexcept {
    replan_ = [](Execution& self) noexcept { return self.replan(); };
  }

  /// Until the next plan is made, `plan_` is the model's, which is always whole.
  void invalidate_plan() noexcept {
    context_.shape_updated = true;
    checked_ = false;
    plan_ = model_->plan;
    allow_replanning();
  }

  [[nodiscard]] bool wants_unfused() const noexcept {
    return context_.options.dump_minmax && model_->options.optimize;
  }

  Status replan() noexcept {
    if (!context_.shape_updated && unfused_ == wants_unfused() &&
        detail::holds_planned_values(*plan_, context_.desc))
      return {};
    invalidate_plan();
    unfused_ = wants_unfused();
    if (unfused_ || detail::departs_from(*plan_, context_.desc))
      WINDROW_TRY(detail::make_own_plan(*model_, context_.desc, unfused_, plan_storage_, plan_));
    for (Index port = 0; port < plan_->outputs.size; ++port)
      context_.desc.outputs[static_cast<std::size_t>(port)].info = plan_->outputs[port].info();
    context_.shape_updated = false;
    if (plan_->state_key != kept_state_.key) kept_state_ = {};
    bind_ports_in_arena();
    return {};
  }

  /// `memory` must have room for the records and the state that is kept.
  void use_memory(Memory memory) noexcept {
    const auto inputs = static_cast<std::size_t>(model_->graph.inputs.size);
    const auto outputs = static_cast<std::size_t>(model_->graph.outputs.size);
    detail::Storage storage{memory.data(), memory.size()};
    auto* const records = static_cast<PortDescription*>(
        storage.take(static_cast<Index>(inputs + outputs), sizeof(PortDescription)));
    auto* const state = static_cast<Byte*>(storage.take(0, 1, detail::tensor_alignment));
    context_.desc = {{records, inputs}, {records + inputs, outputs}};
    memory_ = memory;
    state_ = state;
    checked_ = false;
  }

  /// A port is left unbound while the memory is too small for the arena.
  void bind_ports_in_arena() noexcept {
    if (!model_->options.io_in_arena) return;
    const bool fits =
        static_cast<std::size_t>(detail::execution_bytes(*plan_, 1)) <= memory_.size();
    Index index = 0;
    for (PortDescription& port : ports()) {
      const detail::Buffer& buffer = plan_->buffers[plan_->port(index++).place.buffer];
      port.buffer = fits ? state_ + plan_->state_bytes + buffer.where : nullptr;
      port.size = fits ? static_cast<std::size_t>(buffer.bytes) : 0;
    }
  }

  [[nodiscard]] detail::StateFormat<detail::PartsOf> saved_form() const noexcept {
    return detail::StateFormat{detail::PartsOf{*plan_}};
  }

  /// Starts the state, unless it has been.
  WINDROW_INLINE void keep_state() noexcept {
    if (kept_state_.key == 0 && plan_->state_key != 0) plan_->start_state(*plan_, state_);
    kept_state_ = {plan_->state_key, plan_->state_bytes};
  }

  Status check_memory() noexcept {
    const Result<std::size_t> needed = memory_bytes();
    WINDROW_TRY(needed);
    return memory_.size() < *needed ? detail::too_small(Subject::Memory, *needed, memory_)
                                    : Status{};
  }

  WINDROW_NOINLINE Status check() noexcept {
    WINDROW_TRY(plan());
    const auto needed =
        static_cast<std::size_t>(detail::execution_bytes(*plan_, scheduler_.threads()));
    if (memory_.size() < needed) return detail::too_small(Subject::Memory, needed, memory_);
    if (!model_->options.io_in_arena)
      WINDROW_TRY(detail::check_buffers(ports(), context_.desc.inputs.size(), memory_));
    keep_state();
    checked_ = true;
    ++generation_;
    return {};
  }

  detail::Claim claim_;
};

}  // namespace windrow
