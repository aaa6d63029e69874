/// \file
/// A model that is loaded at run time into the least memory: it is planned in the room that its
/// tensors take later, and keeps only what a run reads.
#pragma once

#include <windrow/exec/bindings.hpp>
#include <windrow/exec/compact/loading_room.hpp>
#include <windrow/exec/compact/writer.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/exec/observer.hpp>

namespace windrow {

/// A model and its one execution, in one block of memory, with its inputs and outputs. Its shapes
/// are the file's, and it runs on one thread. It can be moved, but not copied.
class CompactModel {
 public:
  /// \cond
  constexpr CompactModel() noexcept = default;
  /// \endcond
  CompactModel(CompactModel&&) noexcept = default;
  CompactModel& operator=(CompactModel&&) noexcept = default;

  /// Verifies and plans a model as `load_model` does, with `io_in_arena`. The source, `operators`
  /// and the first `bytes()` of `memory` must stay there while it is used.
  ///
  /// Planning borrows all of `memory`. A model with small tensors needs more for that than it
  /// keeps, and may be lent a `workspace` as well, which is free again after this call. Too little
  /// is refused with a size that `memory` must have at least. The subject is `Storage` if a larger
  /// workspace may do instead.
  template <ModelSource Source>
  WINDROW_INLINE static Result<CompactModel> load(const Source& source, Memory memory,
                                                  const OperatorSet& operators,
                                                  Memory workspace = {}) noexcept {
    return load_with({.io_in_arena = true}, source, memory, operators, workspace);
  }

  /// A model views its source, so the source may not be a temporary that owns its bytes.
  template <ModelSource Source>
  requires(!std::is_trivially_destructible_v<Source>) static void load(const Source&&, Memory,
                                                                       const OperatorSet&,
                                                                       Memory = {}) = delete;

  /// How much of the memory it keeps, at any alignment.
  [[nodiscard]] std::size_t bytes() const noexcept { return static_cast<std::size_t>(bytes_); }

  /// The least memory that loads it with no workspace, and a workspace that is large enough.
  [[nodiscard]] std::size_t loading_bytes() const noexcept {
    return static_cast<std::size_t>(loading_bytes_);
  }

  [[nodiscard]] Index input_count() const noexcept { return head_->inputs; }
  [[nodiscard]] Index output_count() const noexcept { return head_->outputs; }

  /// Write each input before every run. Past the last, there is no buffer.
  [[nodiscard]] PortDescription input(Index index) const noexcept {
    return describe(0, head_->inputs, index);
  }

  /// An output lasts until the next input is written.
  [[nodiscard]] PortDescription output(Index index) const noexcept {
    return describe(head_->inputs, head_->outputs, index);
  }

  /// A step that fails is named by its node's number and its operator.
  Status run() noexcept {
    return run_steps([](Event::Kind /*kind*/, const detail::CompactStep* /*step*/) {});
  }

  /// The same, telling `observer` as the run and each step begin and end. Events have no `name`.
  template <std::invocable<const Event&> Callable>
  Status run_observed(Callable&& observer) {
    observer(Event{.kind = Event::Kind::RunBegin});
    const Status status = run_steps([&](Event::Kind kind, const detail::CompactStep* leader) {
      const detail::CompactStep* named = leader + leader->group - 1;
      while (named != leader && named->node == detail::none) --named;
      observer(Event{.kind = kind,
                     .node = named->node,
                     .operator_name = name_of(*named),
                     .fused = leader->group});
    });
    observer(Event{.kind = Event::Kind::RunEnd});
    return status;
  }

  /// Has the next run begin from the starting state.
  void reset() noexcept { started_ = false; }

  /// \cond
  template <ModelSource Source>
  WINDROW_INLINE static Result<CompactModel> load_with(PlanOptions options, const Source& source,
                                                       Memory memory, const OperatorSet& operators,
                                                       Memory workspace) noexcept {
    CompactModel model;
    Status status;
    detail::LoadingRoom room{memory, workspace};
    const auto* const loaded = load_into(room, source, operators, options, status);
    model.compact(loaded, room, memory, workspace.size(), status);
    if (!status) return status;
    return model;
  }

  // For an allocator that lays the parts out itself.
  [[nodiscard]] detail::CompactHead& head() const noexcept { return *head_; }
  [[nodiscard]] Byte* program() const noexcept { return program_; }
  [[nodiscard]] Byte* memory() const noexcept { return memory_; }
  void use(Byte* program, Byte* memory) noexcept {
    head_ = reinterpret_cast<detail::CompactHead*>(program +
                                                   (reinterpret_cast<Byte*>(head_) - program_));
    program_ = program;
    memory_ = memory;
  }
  /// \endcond

 private:
  /// Makes the program, or says in `status` how much memory is lacking.
  WINDROW_NOINLINE void compact(const detail::ModelData* loaded, const detail::LoadingRoom& room,
                                Memory memory, std::size_t lent, Status& status) noexcept {
    using namespace detail;
    if (!status && status.subject != Subject::Storage) return;
    loading_bytes_ = room.needed();
    if (loaded != nullptr && loaded->plan != nullptr && write(*loaded, room, memory, status))
      return;
    // A table is never split, so two blocks may not do where one of their sum would.
    const std::size_t share =
        max_of(loading_bytes() - min_of(loading_bytes(), lent), memory.size() + 1);
    status = too_small(bytes() > memory.size() ? Subject::Memory : Subject::Storage,
                       max_of(bytes(), share), memory);
  }

  /// False if there is too little room. Any other refusal is in `status`.
  bool write(const detail::ModelData& loaded, const detail::LoadingRoom& room, Memory memory,
             Status& status) noexcept {
    using namespace detail;
    const Plan& plan = *loaded.plan;
    const Table<Byte> program = room.room_for_program();
    CompactWriter writer{loaded, program};
    const bool is_written = writer.write();

    RowCount kept{0, writer.bytes()};
    const Index tensors =
        kept.claim(min_of(plan.state_bytes + plan.arena_bytes, max_bytes), tensor_alignment);
    bytes_ = kept.size + room.slack;
    loading_bytes_ = max_of(bytes_, room.needed(writer.bytes()));
    if (!is_written) {
      status.about(Subject::Input, 0).error = Error::TooLarge;
    } else if (!has_aligned_weights(plan)) {
      status.error = Error::Misaligned;
      status.subject = Subject::Constant;
    } else if (kept.size == max_bytes || bytes() > memory.size() ||
               writer.bytes() > program.capacity) {
      return false;
    } else {
      program_ = program.data;
      head_ = reinterpret_cast<CompactHead*>(program_ + writer.head());
      memory_ = program_ + tensors;
    }
    return true;
  }

  [[nodiscard]] WINDROW_NOINLINE PortDescription describe(Index first, Index count,
                                                          Index index) const noexcept {
    if (index < 0 || index >= count) return {};
    const detail::CompactPort& port = head_->first_port()[first + index];
    return {port.info, DataLayout::NHWC, memory_ + port.where, port.info.bytes()};
  }

  static std::string_view name_of(const detail::CompactStep& step) noexcept {
    return step.op == nullptr ? "BOUNDARY" : step.op->name;
  }

  WINDROW_INLINE Status run_steps(const auto& notify) {
    using namespace detail;
    Status status;
    Course course{std::countr_zero(default_work_cap)};
    CompactFrame frame{program_, memory_, &status, &course};
    const CompactState* state = head_->first_state();
    for (Index left = std::exchange(started_, true) ? 0 : head_->states; left > 0; --left, ++state)
      repeat_into(memory_ + state->where, state->bytes, frame.resolve(state->initial),
                  state->initial_bytes);

    const CompactStep* const end = head_->first_step() + head_->steps;
    for (const CompactStep* step = head_->first_step(); step != end && status.ok();
         step += step->group + std::exchange(course.leap, 0)) {
      notify(Event::Kind::StepBegin, step);
      frame.run_group(*step);
      notify(Event::Kind::StepEnd, step);
      if (status.ok()) continue;
      status.in_node(step->node).operator_name = step->op->name;
      status.state_changed = step->follows_update;
    }
    return status;
  }

  detail::CompactHead* head_ = nullptr;
  Byte* program_ = nullptr;
  Byte* memory_ = nullptr;  // The state, and then the arena.
  Index bytes_ = 0;
  Index loading_bytes_ = 0;
  bool started_ = false;
};

}  // namespace windrow
