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
    const Memory memory = Heap::grow(session.heap_.get(), Subject::Memory, bytes);
    WINDROW_TRY(
        session.explain(session.start(model, memory, bytes, {session.heap_.get(), Heap::grow})));
    return session;
  }

  /// Runs the model. An output that was left unbound is then at `output(id)->buffer`, until the
  /// next run.
  Failure execute() {
    if (is_ready()) return Execution::execute();
    WINDROW_TRY(explain(plan()));
    WINDROW_TRY(check_work());
    WINDROW_TRY(bind_own_outputs());
    return explain(Execution::execute());
  }

 private:
  struct Heap {
    OwnedModel model;
    detail::HeapBlock memory{};
    detail::HeapBlock retired{};  // The execution reads its old memory while it moves.
    detail::HeapBlock plan{};
    detail::HeapBlock outputs{};

    explicit Heap(OwnedModel owned) noexcept : model{std::move(owned)} {}

    /// What the session would hold if `block` had `bytes`.
    [[nodiscard]] std::size_t total_with(const detail::HeapBlock& block, std::size_t bytes) const {
      return memory.size() + plan.size() + outputs.size() - block.size() + bytes;
    }

    static Memory grow(void* owner, Subject which, std::size_t bytes) noexcept {
      Heap& heap = *static_cast<Heap*>(owner);
      detail::HeapBlock& block = which == Subject::Memory ? heap.memory : heap.plan;
      const std::size_t total = heap.total_with(block, bytes);
      if (total > heap.model.max_bytes()) return {};
      // The size asked for a plan may be only a lower bound.
      if (which != Subject::Memory)
        bytes += detail::min_of(bytes, (heap.model.max_bytes() - total) / 2);
      detail::HeapBlock larger{bytes};
      if (larger.size() < bytes) return {};
      heap.retired = std::exchange(block, std::move(larger));
      return block.memory();
    }
  };

  /// The execution says that its memory is too small; the user wants to know why it was.
  Failure explain(const Status& status) {
    heap_->retired = {};
    if (status.error != Error::TooSmall ||
        (status.subject != Subject::Memory && status.subject != Subject::PlanStorage))
      return status;
    return refuse(status.subject == Subject::Memory ? heap_->memory : heap_->plan,
                  static_cast<std::size_t>(status.expected));
  }

  Failure refuse(const detail::HeapBlock& block, std::size_t bytes) const {
    const std::size_t total = heap_->total_with(block, bytes);
    const std::size_t cap = heap_->model.max_bytes();
    return total > cap ? detail::over_cap("running the model", total, cap)
                       : detail::out_of_memory(bytes);
  }

  /// Small tensors can still take hours, under a huge filter or a very long chain of steps.
  Failure check_work() const {
    double work = 0;
    for (const detail::Step& step : internals().steps)
      work += static_cast<double>(step.work.units) * static_cast<double>(step.work.cost_per_unit);
    const double cap = static_cast<double>(heap_->model.max_bytes()) * OpenOptions::work_per_byte;
    if (work <= cap) return {};
    return {Error::TooLarge,
            "one run takes about " +
                std::to_string(static_cast<std::uint64_t>(detail::min_of(work / cap + 1, 1e18))) +
                " times the work that the memory cap allows"};
  }

  Failure bind_own_outputs() {
    const Memory old = heap_->outputs.memory();
    const auto is_own = [&](const PortDescription& port) {
      return port.buffer == nullptr ||
             detail::Region::of(port.buffer, 1).meets(detail::Region::of(old.data(), old.size()));
    };
    const auto room_for = [](const PortDescription& port) {
      return port.info.bytes() / 64 * 64 + 64;
    };
    std::size_t bytes = 0;
    for (const PortDescription& port : context().desc.outputs)
      if (is_own(port))
        bytes = detail::min_of<std::size_t>(bytes + room_for(port), detail::max_bytes);

    detail::HeapBlock larger;
    if (bytes > old.size()) {
      if (heap_->total_with(heap_->outputs, bytes) <= heap_->model.max_bytes())
        larger = detail::HeapBlock{bytes};
      if (larger.size() < bytes) return refuse(heap_->outputs, bytes);
      std::swap(heap_->outputs, larger);
    }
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
