/// \file
/// Appends buffers and steps to a plan, and folds what can be computed at once.
#pragma once

#include <windrow/graph/plan.hpp>
#include <windrow/graph/pointwise.hpp>
#include <windrow/graph/reach.hpp>
#include <windrow/graph/recipes.hpp>
#include <windrow/graph/state_passes.hpp>

namespace windrow::detail {

/// Constants up to this size are folded at once, so that shape rules can read them.
inline constexpr Index max_known_bytes = 128;

/// The latest step that is the whole of an element-wise node. A slice of its result can have it
/// work on slices of its inputs instead.
struct LatestMap {
  std::int32_t node = none;
  std::int32_t step = none;
  std::int32_t arity = 0;
  std::int32_t arithmetic_bytes = 0;
};

/// What planning carries from one of the compiler's evaluations to the next.
struct PlanProgress {
  Turns turns;
  LatestMap latest;
  TwinFinder find_twin = find_no_twin;
  Rewrite rewrite = rewrite_nothing;
  std::int32_t variables = none;  ///< Where in `known` their tree starts.
  std::int32_t lowest = none;     ///< While placing: the ends of the list of live buffers.
  std::int32_t highest = none;
  Index pointwise_steps = 0;
  bool resized = false;  ///< An input has another shape than the declared one.
};

/// Runs twice, like a `GraphWriter`: to count and to fill. So it never reads a buffer or a step
/// back, and a `Value` carries all that decisions need. The first refusal sticks.
class PlanWriter {
 public:
  constexpr PlanWriter(const Graph& graph, Plan& plan, const OperatorSet& operators,
                       PlanOptions options, PlanProgress& progress, Status& status) noexcept
      : graph_{graph},
        plan_{plan},
        operators_{operators},
        options_{options},
        progress_{progress},
        status_{status} {}

  [[nodiscard]] constexpr const Graph& graph() const noexcept { return graph_; }
  [[nodiscard]] constexpr const Plan& plan() const noexcept { return plan_; }
  [[nodiscard]] constexpr const OperatorSet& operators() const noexcept { return operators_; }
  [[nodiscard]] constexpr PlanOptions options() const noexcept { return options_; }
  [[nodiscard]] constexpr const Status& status() const noexcept { return status_; }
  /// For adding to the refusal where it happened.
  constexpr Status& refusal() noexcept { return status_; }
  [[nodiscard]] constexpr PlanProgress& progress() const noexcept { return progress_; }

  WINDROW_COLD constexpr void refuse(const Status& status) noexcept {
    if (status_.ok() && !status.ok()) status_ = status;
  }

  /// Gives the new refusal, for its particulars. If there was one already, they go nowhere.
  WINDROW_COLD constexpr Status& refuse(Error error, Subject subject) noexcept {
    Status& status = status_.ok() ? status_ : ignored_;
    status.error = error;
    status.subject = subject;
    return status;
  }

  /// The node that the coming steps belong to.
  constexpr void enter(std::int32_t node) noexcept { node_ = node; }

  /// A new buffer. `where` and `data` are those of `Buffer`.
  WINDROW_COLD constexpr Value::Place add_place(Index bytes, Index element_bytes, Space space,
                                                Index where, const Byte* data) noexcept {
    const auto recipe = static_cast<std::int32_t>(plan_.recipes.size);
    const Buffer buffer{.space = space,
                        .element_bytes = static_cast<std::uint8_t>(element_bytes),
                        .first = space == Space::Derived ? recipe : none,
                        .bytes = bytes,
                        .where = where,
                        .data = data};
    const bool shares = space == Space::Constant && !WINDROW_PLANS_AHEAD;
    return {.buffer = shares ? all_constants : plan_.buffers.push(buffer),
            .constant = space == Space::Derived || space == Space::Constant,
            .known = space == Space::Constant,
            .state = space == Space::State,
            .buffer_bytes = bytes,
            .data = data};
  }

  /// Makes `value` a dense tensor that fills a new buffer; after a refusal, an empty one. A
  /// constant is a small one, to be filled at once through `writable`.
  WINDROW_COLD constexpr void allocate(Value& value, const TensorInfo& info, Space space,
                                       Index where = 0) noexcept {
    const Index element_bytes = size_of(info.type);
    refuse(info.shape.check(element_bytes));
    const Index bytes = status_.ok() ? info.shape.size() * element_bytes : 0;
    const Byte* data = nullptr;
    if (space == Space::Constant) {
      where = plan_.known.claim(bytes, 8);
      if (has_room(plan_.known)) data = plan_.known.data + where;
    }
    value.type = info.type;
    value.quantization = info.quantization;
    value.layout = BoundedLayout{status_.ok() ? info.shape : absent.shape()};
    if (!status_) value.layout.push_back(0, 1);
    value.place = add_place(bytes, element_bytes, status_.ok() ? space : Space::Arena, where, data);
  }

  constexpr Value add_buffer(const TensorInfo& info, Space space, Index where = 0) noexcept {
    Value value = absent;
    allocate(value, info, space, where);
    return value;
  }

  constexpr Value add_known(const TensorInfo& info) noexcept {
    return add_buffer(info, Space::Constant);
  }

  /// The result of a recipe that others may share. A loader makes a small one at once, since that
  /// takes less room than the recipe would.
  WINDROW_COLD constexpr Value derive(Routine fill, std::span<const Byte> parameters,
                                      const Values& inputs, Index unit_bytes,
                                      const Work& work) noexcept {
    TensorInfo info{DataType::UInt8, {work.units, unit_bytes}};  // GCC 12 cannot evaluate it const.
    Index bytes = work.units;
    bool at_once = !WINDROW_PLANS_AHEAD && inputs.size() <= Call::max_inputs &&
                   checked_multiply(bytes, unit_bytes) && bytes <= max_known_bytes;
    for (Index i = 0; i < inputs.size(); ++i)
      at_once = at_once && (inputs[i].place.known || !inputs[i].present());
    Value result = add_buffer(info, at_once ? Space::Constant : Space::Derived);
    result.place.known = false;
    progress_.find_twin = RecipeIndex::find_twin;
    if (!at_once)
      add_step(fill, parameters, inputs, result, work);
    else if (plan_.buffers.complete())  // Only then has every node passed its checks.
      fold(fill, parameters.data(), inputs, result, work.units);
    return result;
  }

  /// Whether a shape is valid, and has at most `limit` elements.
  [[nodiscard]] WINDROW_COLD static constexpr bool has_at_most(const Shape& shape,
                                                               Index limit) noexcept {
    return shape.check().ok() && shape.size() <= limit;
  }

  [[nodiscard]] static constexpr bool is_small(const TensorInfo& info) noexcept {
    return has_at_most(info.shape, max_known_bytes / size_of(info.type));
  }

  [[nodiscard]] constexpr Byte* writable(const Value& known) const noexcept {
    return plan_.known.data + (known.place.data - plan_.known.data) + known.place.offset;
  }

  /// State that starts as `initial`, a constant that fills its buffer, repeated.
  constexpr Value add_state(const TensorInfo& info, const Value& initial) noexcept {
    const Value state = add_buffer(info, Space::State, plan_.state_bytes);
    std::int32_t start = initial.place.buffer;
    if (!WINDROW_PLANS_AHEAD && start == all_constants)
      start = plan_.buffers.push({.space = Space::Constant,
                                  .bytes = initial.place.buffer_bytes,
                                  .data = initial.place.data});
    if (plan_.buffers.complete()) {
      plan_.buffers[state.place.buffer].host = start;
      plan_.buffers[state.place.buffer].used = plan_.buffers[start].used = true;
    }
    plan_.state_bytes += align_up(state.place.buffer_bytes, tensor_alignment);
    plan_.state_key = mixed(plan_.state_key, info.type);
    for (const Index extent : info.shape) plan_.state_key = mixed(plan_.state_key, extent);
    plan_.state_key |= 1;
    plan_.start_state = start_state;
    progress_.rewrite = rewrite_state_and_regions;
    if (plan_.state_bytes <= max_bytes) return state;
    plan_.state_bytes = 0;
    refuse(Error::TooLarge, Subject::Variable);
    return state;
  }

  /// Notes that a tensor of the graph is `value`.
  WINDROW_COLD constexpr void assign(std::int32_t tensor, const Value& value) noexcept {
    PlacedTensor& placed = plan_.tensors[tensor];
    placed = {value.place};
    if (is_dense(value.layout) && graph_.info(tensor).shape == value.shape()) return;

    const Index first = plan_.known.claim((1 + 2 * value.rank()) * Index{sizeof(Index)});
    if (!has_room(plan_.known)) return;
    placed.layout = static_cast<std::int32_t>(first);
    Byte* to = plan_.known.data + first;
    store(to, value.rank());
    for (Index axis = 0; axis < value.rank(); ++axis) {
      store(to += sizeof(Index), value.extent(axis));
      store(to += sizeof(Index), value.layout.stride(axis));
    }
  }

  /// Adds a step, or a recipe if its output is derived.
  WINDROW_COLD constexpr void add_step(Routine run, std::span<const Byte> parameters,
                                       const Values& inputs, const Values& outputs,
                                       const Work& work) noexcept {
    Step step{.run = run,
              .parameters = plan_.parameters.append(parameters, 8),
              .units = work.units,
              .cost_per_unit = work.cost_per_unit,
              .can_fail = work.can_fail};
    if (work.scratch_bytes > 0) step.scratch = plan_.buffers.push({.bytes = work.scratch_bytes});
    add_step(step, inputs, {}, outputs);
  }

  /// Gives the step that was just added a reach.
  constexpr void add_reach(const Reach& reach) noexcept {
    with_bytes_of(reach, [&](const auto& bytes) {
      plan_.parameters.append({bytes, sizeof reach}, 8);
    });
    if (plan_.steps.complete() && status_.ok()) plan_.steps[plan_.steps.size - 1].has_reach = true;
  }

  /// `output = kernel(inputs...)`, where the inputs broadcast to the output's shape.
  WINDROW_COLD constexpr void map(const PointwiseKernel& kernel, std::span<const Byte> arithmetic,
                                  const Values& inputs, const Values& tables,
                                  const Value& output) noexcept {
    if (!status_.ok()) return;
    // A fold's parameters are needed while counting too, so they borrow the end of `known`.
    Table<Byte> borrowed = plan_.known;
    Table<Byte>& pool = output.place.known ? borrowed : plan_.parameters;
    const Index first = pool.append(arithmetic, 8);
    append_loops(pool, inputs, kernel.arity, output);
    if (output.place.known) {
      if (has_room(borrowed))
        fold(kernel.fold, borrowed.data + first, inputs, output, output.size());
      return;
    }

    // Fusing and working in place assume that no value changes once it is written.
    Step step{.run = output.place.constant ? kernel.fold : kernel.run,
              .parameters = first,
              .units = output.size(),
              .cost_per_unit = size_of(output.type),
              .pointwise = fills_buffer(output) && !output.place.state};
    for (Index i = 0; i < inputs.size(); ++i) step.cost_per_unit += size_of(inputs[i].type);
    progress_.pointwise_steps += step.pointwise ? 1 : 0;
    add_step(step, inputs, tables, output);
  }

  /// A buffer for a pointwise result: a constant if the inputs are, unless it would dwarf them.
  /// Without `at_once`, it is never one that is known while planning.
  WINDROW_COLD constexpr void add_result(Value& result, const TensorInfo& info,
                                         const Values& inputs, bool is_copy,
                                         bool at_once) noexcept {
    bool constant = true;
    Index elements = 0;
    for (Index i = 0; i < inputs.size(); ++i) {
      const Value& input = inputs[i];
      // A float sum that overflows is not a constant expression, so the compiler folds none.
      const bool foldable = is_copy || input.type != DataType::Float32 || !WINDROW_PLANS_AHEAD;
      constant = constant && input.place.constant && foldable;
      at_once = at_once && input.place.known;
      elements = max_of(elements, input.place.buffer_bytes / size_of(input.type));
    }
    Space space = constant && has_at_most(info.shape, elements) ? Space::Derived : Space::Arena;
    if (constant && at_once && is_small(info)) space = Space::Constant;
    allocate(result, info, space);
  }

  /// `from` has the type of `to`, and broadcasts to its shape.
  WINDROW_COLD constexpr void copy(const Value& from, const Value& to) noexcept {
    const Byte size[]{static_cast<Byte>(size_of(to.type))};
    map({operators_.copy[size[0] / 2 - size[0] / 8], fold_copy, 1, {}, {}}, size, from, {}, to);
  }

  /// Copies `result` into the caller's output number `port`. A pass drops the copy if it can.
  constexpr void deliver(const Value& result, Index port) noexcept {
    Value& output = plan_.outputs[plan_.outputs.size++];
    allocate(output, result.info(), Space::Output, port);
    copy(result, output);
    if (plan_.steps.complete() && status_.ok())
      plan_.steps[plan_.steps.size - 1].role = Role::Delivery;
  }

  /// A dense copy in a buffer of its own.
  WINDROW_COLD constexpr Value clone(const Value& value) noexcept {
    Value result = absent;
    add_result(result, value.info(), value, true, true);
    copy(value, result);
    return result;
  }

  /// Has the `latest` step map these equally shaped inputs instead, into a new buffer.
  constexpr void redo(const Values& inputs, Value& output) noexcept {
    allocate(output, output.info(), Space::Arena);
    LatestMap& map = progress_.latest;
    map.node = none;
    const Index first = plan_.parameters.claim(map.arithmetic_bytes, 8);
    append_loops(plan_.parameters, inputs, map.arity, output);
    if (!plan_.parameters.complete() || !status_.ok()) return;
    Step& step = plan_.steps[map.step];
    for (Index i = 0; i < map.arithmetic_bytes; ++i)
      plan_.parameters[first + i] = plan_.parameters[step.parameters + i];
    step.parameters = first;
    step.parameter_bytes = static_cast<std::int32_t>(plan_.parameters.size - first);
    step.units = output.size();
    for (Index i = 0; i < map.arity; ++i)
      plan_.operands[step.first_operand + i] = operand_of(inputs[i]);
    plan_.writes(step)[0] = operand_of(output);
  }

 private:
  /// Whether `known`, or a borrowed copy of it, had room. The room that it took is remembered.
  constexpr bool has_room(const Table<Byte>& known) noexcept {
    plan_.known_peak = max_of(plan_.known_peak, known.size);
    if (!known.complete()) refuse(Error::TooSmall, Subject::Storage);
    return status_.ok();
  }

  WINDROW_COLD constexpr void fold(Routine routine, const Byte* parameters, const Values& inputs,
                                   const Value& output, Index units) noexcept {
    if (!status_ || units == 0) return;
    Call call{parameters, {}, writable(output), nullptr, 0, units};
    for (Index i = 0; i < inputs.size(); ++i)
      call.inputs[i] = inputs[i].place.data + inputs[i].place.offset;
    routine(call);
  }

  WINDROW_COLD constexpr std::int32_t add_operands(Step& step, const Values& values) noexcept {
    for (Index i = 0; i < values.size(); ++i) {
      const Value& value = values[i];
      plan_.operands.push(operand_of(value));
      if (!WINDROW_PLANS_AHEAD && !is_aligned(value.place.data, size_of(value.type)))
        step.reads_misaligned = true;
    }
    return static_cast<std::int32_t>(values.size());
  }

  /// `step.parameters` must be the last ones claimed.
  constexpr void add_step(Step& step, const Values& inputs, const Values& tables,
                          const Values& outputs) noexcept {
    step.parameter_bytes = static_cast<std::int32_t>(plan_.parameters.size - step.parameters);
    step.node = node_;
    step.first_operand = static_cast<std::int32_t>(plan_.operands.size);
    step.inputs = add_operands(step, inputs);
    step.inputs += add_operands(step, tables);
    step.outputs = add_operands(step, outputs);
    if (progress_.latest.node == node_) progress_.latest.node = none;
    (outputs.size() > 0 && outputs[0].place.constant ? plan_.recipes : plan_.steps).push(step);
  }

  const Graph& graph_;
  Plan& plan_;
  const OperatorSet& operators_;
  PlanOptions options_;
  PlanProgress& progress_;
  Status& status_;
  std::int32_t node_ = none;
  Status ignored_;
};

}  // namespace windrow::detail
