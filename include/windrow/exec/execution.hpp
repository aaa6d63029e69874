/// \file
/// Runs a model on the caller's buffers, in the caller's memory. It never allocates.
#pragma once

#include <windrow/exec/bindings.hpp>
#include <windrow/exec/make_plan.hpp>
#include <windrow/exec/model.hpp>
#include <windrow/exec/observer.hpp>
#include <windrow/tensor/accessor.hpp>

namespace windrow {

/// What an execution keeps between runs.
struct ExecutionContext {
  IoDescription desc{};
  /// An input's shape, or a port's type or layout, has changed since the last plan was made.
  bool shape_updated = false;
  ExecutionOptions options{};
};

/// One user of a `Model`: its buffers, its arena and, if it departs from the model's shapes, types
/// or layouts, a plan of its own. Use each from one thread at a time. A refusal writes no output
/// and leaves the execution usable.
class Execution {
 public:
  /// \cond
  Execution() noexcept = default;
  /// \endcond
  Execution(Execution&&) noexcept = default;
  Execution& operator=(Execution&&) noexcept = default;

  /// `memory` needs `model.execution_bytes()`, and must be left alone between runs.
  static Result<Execution> create(Model model, Memory memory) noexcept {
    Execution execution;
    WINDROW_TRY(execution.start(model, memory, model.execution_bytes(), {}));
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
  void set_plan_storage(Memory storage) noexcept {
    plan_storage_ = storage;
    if (plan_ != model_->plan) invalidate_plan();
  }

  /// Plans now, if anything has changed. `execute` and `output` do so themselves.
  Status plan() noexcept {
    if (is_planned()) return {};
    invalidate_plan();
    if (departs_from_model()) WINDROW_TRY(make_own_plan());
    for (Index port = 0; port < plan_->outputs.size; ++port)
      context_.desc.outputs[static_cast<std::size_t>(port)].info = plan_->outputs[port].info();
    context_.shape_updated = false;
    planned_to_show_tensors_ = context_.options.dump_minmax;
    bind_ports_in_arena();
    return {};
  }

  /// The memory that the current shapes and threads need.
  Result<std::size_t> memory_bytes() noexcept {
    WINDROW_TRY(plan());
    return static_cast<std::size_t>(detail::execution_bytes(*plan_, scheduler_.threads()));
  }

  /// Moves into other memory. The old memory is read during this call, and free after it.
  Status set_memory(Memory memory) noexcept {
    const std::span<PortDescription> old = ports();
    WINDROW_TRY(move_to(memory));
    if (!old.empty()) __builtin_memmove(ports().data(), old.data(), old.size_bytes());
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

  /// Runs the model. Inputs are left intact, unless the model has them in its arena.
  Status execute() {
    const ExecutionOptions& wanted = context_.options;
    if (!is_ready()) [[unlikely]]
      WINDROW_TRY(check());
    const detail::Frame frame{*plan_, context_.desc, arena_};
    if (wanted.trace || wanted.profile || wanted.dump_minmax) [[unlikely]] {
      if (!wanted.observer) return Status{Error::Missing, Subject::Observer};
      wanted.observer.run_(model_->graph, frame, wanted, scheduler_);
      return {};
    }
    for (const detail::Step* step = plan_->steps.begin(); step != plan_->steps.end();
         step += step->group)
      run_group_(frame, *step, scheduler_);
    return {};
  }

  /// \cond
  [[nodiscard]] const detail::Plan& internals() const noexcept { return *plan_; }

 protected:
  /// For `Session`, which has a heap: gives at least so many bytes, or none.
  struct Grower {
    void* owner = nullptr;
    Memory (*grow)(void* owner, Subject which, std::size_t bytes) = nullptr;
  };

  [[nodiscard]] bool is_ready() const noexcept { return checked_ && is_planned(); }

  Status start(Model model, Memory memory, std::size_t needed, Grower grower) noexcept {
    model_ = &model.internals();
    plan_ = model_->plan;
    grower_ = grower;
    if (memory.size() < needed)
      return Status{Error::TooSmall, Subject::Memory}.expecting(needed, memory.size());
    WINDROW_TRY(move_to(memory));
    PortDescription* port = ports().data();
    for (const detail::Table<Value>* values : {&plan_->inputs, &plan_->outputs})
      for (const Value& value : *values) new (port++) PortDescription{value.info()};
    context_.shape_updated = plan_->pending;
    bind_ports_in_arena();
    return check_weights();
  }
  /// \endcond

 private:
  [[nodiscard]] std::span<PortDescription> ports() const noexcept {
    return {context_.desc.inputs.data(),
            context_.desc.inputs.size() + context_.desc.outputs.size()};
  }

  Result<PortDescription*> find(Subject side, PortId id) const noexcept {
    const bool is_input = side == Subject::Input;
    const Result<Index> index =
        id.find(is_input ? model_->graph.inputs : model_->graph.outputs, side);
    WINDROW_TRY(index);
    return (is_input ? context_.desc.inputs : context_.desc.outputs).data() + *index;
  }

  Result<PortDescription> describe(Subject side, PortId id) noexcept {
    const Result<PortDescription*> port = find(side, id);
    WINDROW_TRY(port);
    if (side == Subject::Output || model_->options.io_in_arena) WINDROW_TRY(plan());
    return **port;
  }

  Status bind(Subject side, PortId id, void* buffer, std::size_t bytes) noexcept {
    const Result<PortDescription*> port = find(side, id);
    WINDROW_TRY(port);
    if (model_->options.io_in_arena) return Status{Error::InArena, side};
    checked_ = checked_ && (*port)->buffer == buffer && (*port)->size == bytes;
    (*port)->buffer = buffer;
    (*port)->size = bytes;
    return {};
  }

  Status bind(Subject side, PortId id, DataType type, const BoundedLayout& layout,
              void* data) noexcept {
    const Result<PortDescription*> port = find(side, id);
    WINDROW_TRY(port);
    // An output's shape is unknown while the inputs that set it are unbound or disagree.
    const bool has_shape = side == Subject::Input || plan().ok();
    const TensorInfo& info = (*port)->info;
    if (type != info.type) return Status{Error::TypeMismatch, side}.expecting(info.type, type);
    if (!is_dense(layout)) return Status{Error::NotDense, side};
    if (has_shape && !detail::same_but_for_unit_axes(layout.shape(), info.shape))
      return detail::expect_shape(side, layout, info.shape);
    return bind(side, id, data, static_cast<std::size_t>(layout.size() * size_of(type)));
  }

  /// Edits a copy of a port's description, and keeps it if it makes sense.
  template <typename Edit>
  Status change(Subject side, PortId id, const Edit& edit) noexcept {
    const Result<PortDescription*> found = find(side, id);
    WINDROW_TRY(found);
    PortDescription port = **found;
    edit(port);
    WINDROW_TRY(port.info.shape.check(size_of(port.info.type)));
    if (port.layout != DataLayout::NHWC && port.layout != DataLayout::NCHW)
      return Status{Error::Unsupported, Subject::DataLayout};
    if (port.layout == DataLayout::NCHW && port.info.shape.rank() != 4)
      return Status{Error::RankMismatch, Subject::DataLayout}.expecting(4, port.info.shape.rank());
    if (port.info != (*found)->info || port.layout != (*found)->layout) invalidate_plan();
    **found = port;
    return {};
  }

  Status set_type(Subject side, PortId id, DataType type, Quantization quantization) noexcept {
    return change(side, id, [&](PortDescription& port) {
      port.info.type = type;
      port.info.quantization = quantization;
    });
  }

  Status set_layout(Subject side, PortId id, DataLayout layout) noexcept {
    return change(side, id, [&](PortDescription& port) {
      const Shape old = port.info.shape;
      const Shape& order = layout == DataLayout::NCHW ? detail::nhwc_to_nchw : detail::nchw_to_nhwc;
      if (std::exchange(port.layout, layout) != layout && old.rank() == 4)
        port.info.shape = {old[order[0]], old[order[1]], old[order[2]], old[order[3]]};
    });
  }

  /// Until the next plan is made, `plan_` is the model's, which is always whole.
  void invalidate_plan() noexcept {
    context_.shape_updated = true;
    checked_ = false;
    plan_ = model_->plan;
  }

  [[nodiscard]] bool is_planned() const noexcept {
    return !context_.shape_updated && planned_to_show_tensors_ == context_.options.dump_minmax &&
           (!model_->plan->pending || has_planned_values());
  }

  /// Whether the inputs that set shapes still hold the values that the plan was made for.
  [[nodiscard]] bool has_planned_values() const noexcept {
    const PortDescription* port = context_.desc.inputs.data();
    for (const Value& input : plan_->inputs) {
      const std::size_t bytes = input.place.known ? port->info.bytes() : 0;
      if (bytes > 0 &&
          (port->buffer == nullptr || port->size < bytes ||
           !detail::same_bytes(input.place.data, static_cast<const Byte*>(port->buffer), bytes)))
        return false;
      ++port;
    }
    return true;
  }

  [[nodiscard]] bool departs_from_model() const noexcept {
    bool departs = plan_->pending || (context_.options.dump_minmax && model_->options.optimize);
    const PortDescription* port = ports().data();
    for (const detail::Table<Value>* values : {&plan_->inputs, &plan_->outputs})
      for (const Value& value : *values) {
        departs = departs || port->layout != DataLayout::NHWC || port->info.type != value.type ||
                  port->info.quantization != value.quantization ||
                  (values == &plan_->inputs && port->info.shape != value.shape());
        ++port;
      }
    return departs;
  }

  Status make_own_plan() noexcept {
    detail::PlanRequest request{model_->graph, *model_->operators,   model_->options, context_.desc,
                                true,          model_->plan->pending};
    if (context_.options.dump_minmax) request.options.optimize = false;
    for (std::size_t i = 0; request.read_inputs && i < context_.desc.inputs.size(); ++i)
      if (detail::can_set_shapes(context_.desc.inputs[i].info))
        WINDROW_TRY(detail::check_buffer(context_.desc.inputs[i], Subject::Input, i));
    for (;;) {
      detail::Storage storage{plan_storage_.data(), plan_storage_.size()};
      const detail::Plan* made = nullptr;
      const Status status = detail::make_plan(request, storage, made);
      if (status.ok()) plan_ = made;
      if (status.subject != Subject::Storage) return status;
      const auto needed = static_cast<std::size_t>(storage.needed());
      const Memory more = grow(Subject::PlanStorage, needed);
      if (more.size() < needed)
        return Status{Error::TooSmall, Subject::PlanStorage}.expecting(needed,
                                                                       plan_storage_.size());
      plan_storage_ = more;
    }
  }

  [[nodiscard]] Memory grow(Subject which, std::size_t bytes) const noexcept {
    return grower_.owner != nullptr ? grower_.grow(grower_.owner, which, bytes) : Memory{};
  }

  Status move_to(Memory memory) noexcept {
    const auto inputs = static_cast<std::size_t>(model_->graph.inputs.size);
    const auto outputs = static_cast<std::size_t>(model_->graph.outputs.size);
    detail::Storage storage{memory.data(), memory.size()};
    detail::Table<PortDescription> records{.size = static_cast<Index>(inputs + outputs)};
    detail::Table<Byte> arena;
    storage.place(records);
    storage.place(arena, detail::tensor_alignment);
    if (!storage.fits())
      return Status{Error::TooSmall, Subject::Memory}.expecting(storage.needed(), memory.size());
    context_.desc = {{records.data, inputs}, {records.data + inputs, outputs}};
    memory_ = memory;
    arena_ = arena.data;
    checked_ = false;
    return {};
  }

  /// A port is left unbound while the memory is too small for the arena.
  void bind_ports_in_arena() noexcept {
    if (!model_->options.io_in_arena) return;
    const bool fits =
        static_cast<std::size_t>(detail::execution_bytes(*plan_, 1)) <= memory_.size();
    PortDescription* port = ports().data();
    for (const detail::Table<Value>* values : {&plan_->inputs, &plan_->outputs})
      for (const Value& value : *values) {
        port->buffer = fits ? arena_ + plan_->buffers[value.place.buffer].where : nullptr;
        port++->size = fits ? value.info().bytes() : 0;
      }
  }

  /// A model is parsed at any alignment, but kernels read its weights in place.
  [[nodiscard]] Status check_weights() const noexcept {
    for (const detail::Buffer& buffer : plan_->buffers)
      if (buffer.space == detail::Space::Constant && buffer.used &&
          (detail::Region::of(buffer.data, 0).low & (buffer.element_bytes - 1U)) != 0)
        return Status{Error::Misaligned, Subject::Constant};
    return {};
  }

  WINDROW_NOINLINE Status check() noexcept {
    const Result<std::size_t> needed = memory_bytes();
    WINDROW_TRY(needed);
    if (memory_.size() < *needed) {
      const Memory more = grow(Subject::Memory, *needed);
      if (more.size() < *needed)
        return Status{Error::TooSmall, Subject::Memory}.expecting(*needed, memory_.size());
      WINDROW_TRY(set_memory(more));
    }
    if (plan_ != model_->plan) WINDROW_TRY(check_weights());
    if (!model_->options.io_in_arena)
      WINDROW_TRY(detail::check_buffers(ports(), context_.desc.inputs.size(), memory_));
    checked_ = true;
    return {};
  }

  const detail::ModelData* model_ = nullptr;
  const detail::Plan* plan_ = nullptr;
  ExecutionContext context_;
  Memory memory_;
  Memory plan_storage_;
  Byte* arena_ = nullptr;
  Scheduler scheduler_;
  detail::GroupRunner run_group_ = detail::run_on_this_thread;
  Grower grower_;
  bool checked_ = false;
  bool planned_to_show_tensors_ = false;
};

}  // namespace windrow
