/// \file
/// Trains a model that was loaded at run time, in the caller's memory.
#pragma once

#include <windrow/exec/execution.hpp>
#include <windrow/train/basic_trainer.hpp>

namespace windrow {

namespace detail::train {

class LoadedEngine {
 public:
  /// The numbers, and then the execution's memory.
  static std::size_t bytes_for(Model model) noexcept {
    Storage memory;
    memory.take(model.internals().plan->inputs[numbers_port].size(), sizeof(float));
    memory.take(static_cast<Index>(model.execution_bytes()), 1);
    return static_cast<std::size_t>(memory.needed());
  }

  /// `memory` must have `bytes_for(model)`.
  Status start(Model model, Memory memory) noexcept {
    summary_ = summarize(model.internals().graph, *model.internals().plan);
    Storage storage{memory.data(), memory.size()};
    const Index count = summary_.setup.numbers();
    numbers_ = static_cast<float*>(storage.take(count, sizeof(float)));
    const std::size_t rest = model.execution_bytes();
    Result<Execution> made =
        Execution::create(model, {storage.take(static_cast<Index>(rest), 1), rest});
    WINDROW_TRY(made);
    execution_ = std::move(*made);
    return execution_.set_input(numbers_port, numbers_,
                                static_cast<std::size_t>(count) * sizeof(float));
  }

  [[nodiscard]] Model model() const noexcept { return execution_.model(); }
  [[nodiscard]] const Summary& summary() const noexcept { return summary_; }
  [[nodiscard]] float* numbers() const noexcept { return numbers_; }

  void load_parameters() const noexcept {
    const Graph& graph = model().internals().graph;
    for_each_parameter(graph, [&](const Parameter& parameter) {
      __builtin_memcpy(numbers_ + parameter.first, graph.tensors[parameter.constant].data,
                       static_cast<std::size_t>(parameter.size) * sizeof(float));
    });
  }

  Status run(const Byte* samples, Request& request) noexcept {
    WINDROW_TRY(execution_.set_input(sample_port, samples, summary_.input.bytes()));
    WINDROW_TRY(execution_.set_input(request_port, &request, sizeof request));
    execution_.reset();
    return execution_.execute();
  }

 private:
  Summary summary_;
  float* numbers_ = nullptr;
  Execution execution_;
};

}  // namespace detail::train

/// The trainer of a model that was loaded from a `Training`. Several can share one model, and each
/// has weights of its own.
class Trainer : public BasicTrainer<detail::train::LoadedEngine> {
 public:
  /// \cond
  Trainer() noexcept = default;
  /// \endcond

  /// All that `create` needs: the parameters, their gradients, the optimiser's state and the arena.
  /// 0 for a model that it refuses.
  [[nodiscard]] static std::size_t memory_bytes(Model model) noexcept {
    return check(model) ? detail::train::LoadedEngine::bytes_for(model) : 0;
  }

  /// `memory` must be left alone while the trainer is used.
  static Result<Trainer> create(Model model, Memory memory) noexcept {
    WINDROW_TRY(check(model));
    if (memory.size() < memory_bytes(model))
      return detail::too_small(Subject::Memory, memory_bytes(model), memory);
    Trainer trainer;
    WINDROW_TRY(trainer.engine().start(model, memory));
    return trainer;
  }

  [[nodiscard]] Model model() const noexcept { return engine().model(); }

 private:
  static Status check(Model model) noexcept {
    if (!detail::train::trains(model.internals().graph))
      return Status{Error::Missing, Subject::TrainedLayer};
    if (model.needs_input_values()) return Status{Error::NotConstant, Subject::Shape};
    return model.internals().options.io_in_arena ? Status{Error::InArena, Subject::Input}
                                                 : Status{};
  }
};

}  // namespace windrow
