/// \file
/// An `Execution` that finds its own memory.
#pragma once

#include <windrow/exec/execution.hpp>
#include <windrow/host/owned_model.hpp>

namespace windrow {

/// An execution that keeps its model alive, allocates its arena and its plans as they are needed,
/// and has buffers of its own for the outputs that the caller leaves unbound. It allocates only
/// when a shape, a type, a layout or the number of threads has changed.
class Session : public Execution {
 public:
  /// \cond
  Session() = default;
  /// \endcond

  static Result<Session, Failure> create(const OwnedModel& model) {
    Session session;
    session.heap_ = std::make_unique<Heap>(model);
    // Just the records: the arena can wait until the shapes are settled.
    const auto ports = static_cast<std::size_t>(model.input_count() + model.output_count());
    const std::size_t bytes = ports * sizeof(PortDescription) + 2 * detail::tensor_alignment;
    WINDROW_TRY(session.heap_->replace(session.heap_->memory, bytes));
    WINDROW_TRY(session.start(model, session.heap_->memory.memory(), bytes));
    session.use_plan_storage({{}, session.heap_.get(), Heap::grow_plan});
    session.set_work_cap(
        static_cast<std::uint64_t>(detail::min_of(detail::work_cap(model.max_bytes()), 1e18)));
    return session;
  }

  /// Runs the model. An output that was left unbound is then at `output(id)->buffer`, until the
  /// next run.
  Failure execute() {
    if (!is_ready()) {
      WINDROW_TRY(find_memory());
      WINDROW_TRY(bind_own_outputs());
    }
    return Execution::execute();
  }

  Failure restore_state(std::span<const Byte> saved) {
    WINDROW_TRY(find_memory());
    return Execution::restore_state(saved);
  }

  Failure take_variables(Execution& other) {
    WINDROW_TRY(find_memory());
    return Execution::take_variables(other);
  }

 private:
  struct Heap {
    OwnedModel model;
    detail::HeapBlock memory{};
    detail::HeapBlock plan{};
    detail::HeapBlock outputs{};
    Failure plan_failure{};

    explicit Heap(OwnedModel owned) noexcept : model{std::move(owned)} {}

    /// Gives one of the blocks this size, and returns what it was.
    Result<detail::HeapBlock, Failure> replace(detail::HeapBlock& block, std::size_t bytes) {
      const std::size_t total = memory.size() + plan.size() + outputs.size() - block.size() + bytes;
      if (total > model.max_bytes())
        return detail::over_cap("running the model", total, model.max_bytes());
      detail::HeapBlock fresh{bytes};
      if (fresh.size() < bytes) return detail::out_of_memory(bytes);
      return std::exchange(block, std::move(fresh));
    }

    /// The size that a plan asks for may be only a lower bound, so it gets twice that if it can.
    static Memory grow_plan(void* owner, std::size_t bytes) {
      Heap& heap = *static_cast<Heap*>(owner);
      if (!heap.replace(heap.plan, 2 * bytes))
        heap.plan_failure = heap.replace(heap.plan, bytes).status();
      return heap.plan.memory();
    }
  };

  Failure find_memory() {
    const Result<std::size_t> needed = memory_bytes();
    if (needed.status().subject == Subject::PlanStorage) return heap_->plan_failure;
    WINDROW_TRY(needed);
    WINDROW_TRY(detail::check_work(internals(), heap_->model.max_bytes()));
    if (*needed <= heap_->memory.size()) return {};
    const auto old = heap_->replace(heap_->memory, *needed);
    WINDROW_TRY(old);
    return set_memory(heap_->memory.memory());
  }

  Failure bind_own_outputs() {
    const detail::Addresses old = detail::addresses_of(heap_->outputs.memory());
    const auto is_own = [&](const PortDescription& port) {
      return port.buffer == nullptr || detail::addresses_of(Memory{port.buffer, 1}).meets(old);
    };
    const auto room_for = [](const PortDescription& port) {
      return port.info.bytes() / 64 * 64 + 64;
    };
    std::size_t bytes = 0;
    for (const PortDescription& port : context().desc.outputs)
      if (is_own(port))
        bytes = detail::min_of<std::size_t>(bytes + room_for(port), detail::max_bytes);

    if (bytes > heap_->outputs.size()) WINDROW_TRY(heap_->replace(heap_->outputs, bytes));
    Byte* next = heap_->outputs.memory().data();
    Index index = 0;
    for (const PortDescription& port : context().desc.outputs) {
      if (is_own(port))
        WINDROW_TRY(
            set_output(index, std::exchange(next, next + room_for(port)), port.info.bytes()));
      ++index;
    }
    return {};
  }

  std::unique_ptr<Heap> heap_;
};

}  // namespace windrow
