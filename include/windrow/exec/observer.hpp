/// \file
/// One hook through which a run shows its steps and its tensors. It reads no clock and needs no
/// heap, so it works on firmware too. A program that makes no `Observer` links none of it.
#pragma once

#include <concepts>
#include <windrow/exec/run_steps.hpp>

namespace windrow {

/// Something that happens in a run. Events arrive on the thread that called `execute`.
struct Event {
  enum class Kind : std::uint8_t {
    RunBegin,
    StepBegin,  ///< With `trace` or `profile`. Read your clock here,
    StepEnd,    ///< and here.
    Tensor,     ///< With `dump_minmax`: an input, or a node's result.
    RunEnd,
  };

  Kind kind = Kind::RunBegin;
  /// The node's position in the file; -1 for an input, and for a step at the model's boundary.
  Index node = -1;
  std::string_view operator_name{};
  Name name{};      ///< The tensor's. For a step, that of its node's first result.
  Index fused = 1;  ///< How many steps ran as this one. The node is that of the last.

  /// \name For `Kind::Tensor`. The memory is valid only during the call.
  ///@{
  Index tensor = -1;
  TensorInfo info{};
  BoundedLayout layout{};
  const void* data = nullptr;
  ///@}
};

namespace detail {
class ObservedRun;
}

struct ExecutionOptions;

/// A reference to a callable that takes a `const Event&`. The callable must outlive it.
class Observer {
 public:
  /// Nobody.
  constexpr Observer() noexcept = default;

  template <std::invocable<const Event&> Callable>  // NOLINTNEXTLINE(*-explicit-*)
  requires(!std::same_as<std::remove_const_t<Callable>, Observer>) Observer(Callable& callable)
  noexcept;

  constexpr explicit operator bool() const noexcept { return callable_ != nullptr; }

 private:
  friend class Execution;
  friend class detail::ObservedRun;

  void* callable_ = nullptr;
  void (*notify_)(void*, const Event&) = nullptr;
  void (*run_)(const detail::Graph&, const detail::Frame&, const ExecutionOptions&,
               const Scheduler&) = nullptr;
};

/// What a run reports to its observer. Changes apply from the next run.
struct ExecutionOptions {
  bool trace = false;    ///< The beginning and the end of each step.
  bool profile = false;  ///< The same events, for totals by operator.
  /// Every input and every node's result. The execution then plans again without fusion, so that
  /// each of them exists whole.
  bool dump_minmax = false;
  Observer observer{};
};

namespace detail {

class ObservedRun {
 public:
  static void run(const Graph& graph, const Frame& frame, const ExecutionOptions& options,
                  const Scheduler& scheduler) {
    ObservedRun{graph, frame, options, scheduler}.run_all();
  }

 private:
  ObservedRun(const Graph& graph, const Frame& frame, const ExecutionOptions& options,
              const Scheduler& scheduler) noexcept
      : graph_{graph}, frame_{frame}, options_{options}, scheduler_{scheduler} {}

  void run_all() {
    notify({.kind = Event::Kind::RunBegin});
    if (options_.dump_minmax) {
      run_steps_of(none);
      for (const Port& input : graph_.inputs) show(input.tensor, nullptr);
      for (Index position = 0; position < graph_.order.size; ++position) {
        const std::int32_t index = run_steps_of(graph_.order[position]);
        if (failed_) break;
        const Index way = index < graph_.order[position] ? -1 : 1;
        while (graph_.order[position] != index) position += way;
        const Node& node = graph_.nodes[index];
        for (const std::int32_t tensor : graph_.outputs_of(node)) show(tensor, &node);
      }
    }
    while (next_ < frame_.plan.steps.size && !failed_) run_next();
    notify({.kind = Event::Kind::RunEnd});
  }

  void notify(const Event& event) const {
    options_.observer.notify_(options_.observer.callable_, event);
  }

  /// Gives the node at which the run then is: after a leap, that of another marker.
  std::int32_t run_steps_of(std::int32_t node) {
    const Table<Step>& steps = frame_.plan.steps;
    while (next_ < steps.size && steps[next_].node == node && !failed_) {
      run_next();
      node = steps[next_ - 1].node;
    }
    return node;
  }

  void run_next() {
    const Step& leader = frame_.plan.steps[next_];
    Event event{.kind = Event::Kind::StepBegin, .operator_name = "BOUNDARY", .fused = leader.group};
    for (const Step* step = &leader; step != &leader + leader.group; ++step) {
      if (step->node == none) continue;
      const Node& node = graph_.nodes[step->node];
      event.node = node.number;
      event.operator_name = node.op->signature->name;
      event.name = node.outputs > 0 ? graph_.names[graph_.outputs_of(node)[0]] : node.name;
    }
    const bool timed = options_.trace || options_.profile;
    if (timed) notify(event);
    run_on_threads(frame_, leader, scheduler_);
    failed_ = frame_.failed_in(leader, graph_);
    next_ += frame_.advance_from(leader);
    event.kind = Event::Kind::StepEnd;
    if (timed) notify(event);
  }

  /// Skips a tensor that no output needs, and so was not computed or was not kept.
  void show(std::int32_t tensor, const Node* producer) const {
    const Value value = value_of(graph_, frame_.plan, tensor);
    const Buffer& buffer = frame_.plan.buffers[value.place.buffer];
    if (buffer.space == Space::Arena && (!buffer.used || buffer.last < next_ - 1)) return;
    if ((buffer.space == Space::Derived && !buffer.used) || value.type == DataType::Resource)
      return;
    notify({.kind = Event::Kind::Tensor,
            .node = producer != nullptr ? producer->number : none,
            .operator_name = producer != nullptr ? producer->op->signature->name : "",
            .name = graph_.names[tensor],
            .tensor = tensor,
            .info = value.info(),
            .layout = value.layout,
            .data = frame_.address(operand_of(value))});
  }

  const Graph& graph_;
  const Frame& frame_;
  const ExecutionOptions& options_;
  const Scheduler& scheduler_;
  Index next_ = 0;
  bool failed_ = false;
};

}  // namespace detail

template <std::invocable<const Event&> Callable>
requires(!std::same_as<std::remove_const_t<Callable>, Observer>) Observer::Observer(
    Callable& callable)
noexcept
    : callable_{const_cast<std::remove_const_t<Callable>*>(&callable)},
      notify_{[](void* erased, const Event& event) { (*static_cast<Callable*>(erased))(event); }},
      run_{detail::ObservedRun::run} {}

}  // namespace windrow
