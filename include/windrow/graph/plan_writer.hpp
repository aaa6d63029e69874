/// \file
/// Appends buffers and steps to a plan, and folds what can be computed at once.
#pragma once

#include <windrow/graph/plan.hpp>
#include <windrow/graph/pointwise.hpp>

namespace windrow::detail {

/// Constants up to this size are folded at once, so that shape rules can read them.
inline constexpr Index max_known_bytes = 128;

using Operands = std::span<const Value* const>;

constexpr Operand operand(const Value& value) noexcept {
  return {value.place.buffer, fills_buffer(value), value.place.offset};
}

/// Writes the loops of a pointwise step over one input or two.
WINDROW_NOINLINE constexpr void store_loops(Byte* to, Operands inputs,
                                            const Value& output) noexcept {
  const BroadcastLayout first{inputs.front()->layout, output.shape()};
  const BroadcastLayout last{inputs.back()->layout, output.shape()};
  if (inputs.size() == 1)
    store(to, merge_axes(first, output.layout));
  else
    store(to, merge_axes(first, last, output.layout));
}

/// Runs twice, like a `GraphWriter`: to count and to fill. So it never reads a buffer or a step
/// back, and a `Value` carries all that decisions need. The first refusal sticks.
class PlanWriter {
 public:
  constexpr PlanWriter(Plan& plan, const OperatorSet& operators, PlanOptions options) noexcept
      : plan_{plan}, operators_{operators}, options_{options} {}

  [[nodiscard]] constexpr const OperatorSet& operators() const noexcept { return operators_; }
  [[nodiscard]] constexpr PlanOptions options() const noexcept { return options_; }
  [[nodiscard]] constexpr const Status& status() const noexcept { return status_; }

  /// The node that the coming steps belong to.
  constexpr void enter(std::int32_t node) noexcept { node_ = node; }

  /// A dense tensor that fills a new buffer. `where` and `data` are those of `Buffer`.
  constexpr Value add_buffer(const TensorInfo& info, Space space, Index where = 0,
                             const Byte* data = nullptr) noexcept {
    const Index element_bytes = size_of(info.type);
    if (status_.ok()) status_ = info.shape.check(element_bytes);
    Value value{info.type, info.quantization, BoundedLayout{status_.ok() ? info.shape : Shape{0}}};
    const Index bytes = value.size() * element_bytes;
    const bool derived = space == Space::Derived;
    value.place = {.buffer = plan_.buffers.push(
                       {.space = space,
                        .element_bytes = static_cast<std::uint8_t>(element_bytes),
                        .bytes = bytes,
                        .where = derived ? plan_.derived.claim(bytes, tensor_alignment) : where,
                        .data = data,
                        .recipe = derived ? static_cast<std::int32_t>(plan_.recipes.size) : none}),
                   .buffer_bytes = bytes,
                   .constant = derived || space == Space::Constant,
                   .known = space == Space::Constant,
                   .data = data};
    return value;
  }

  [[nodiscard]] static constexpr bool is_small(const TensorInfo& info) noexcept {
    return info.shape.check(size_of(info.type)).ok() &&
           info.shape.size() * size_of(info.type) <= max_known_bytes;
  }

  /// A small constant, to be filled at once through `writable`.
  WINDROW_NOINLINE constexpr Value add_known(const TensorInfo& info) noexcept {
    const Index first = plan_.known.claim(static_cast<Index>(info.bytes()), 8);
    return has_room(plan_.known) ? add_buffer(info, Space::Constant, 0, plan_.known.data + first)
                                 : add_buffer(info, Space::Arena);
  }

  [[nodiscard]] constexpr Byte* writable(const Value& known) const noexcept {
    return plan_.known.data + (known.place.data - plan_.known.data) + known.place.offset;
  }

  /// Adds a step, or a recipe if `output` is derived.
  constexpr void emit(Routine run, std::span<const Byte> parameters, Operands inputs,
                      const Value& output, const Work& work) noexcept {
    Step step{.run = run, .parameters = plan_.parameters.append(parameters, 8), .work = work};
    add_step(step, inputs, output);
  }

  /// `output = kernel(inputs...)`, where one or two inputs broadcast to the output's shape.
  constexpr void map(const Pointwise& kernel, Operands inputs, const Value& output) noexcept {
    const Index loop_bytes = inputs.size() == 1 ? arithmetic_offset<2> : arithmetic_offset<3>;
    // A fold's parameters are needed while counting too, so they borrow the end of `known`.
    Table<Byte> borrowed = plan_.known;
    Table<Byte>& pool = output.place.known ? borrowed : plan_.parameters;
    const Index first = pool.claim(loop_bytes, 8);
    pool.append(kernel.arithmetic);
    if (pool.complete() && status_.ok()) store_loops(pool.data + first, inputs, output);
    if (output.place.known) return fold(kernel.fold, borrowed, first, inputs, output);

    Step step{.run = output.place.constant ? kernel.fold : kernel.run,
              .parameters = first,
              .work = {output.size(), size_of(output.type)},
              .pointwise = fills_buffer(output)};
    for (const Value* input : inputs) step.work.cost_per_unit += size_of(input->type);
    add_step(step, inputs, output);
  }

  /// A buffer for a pointwise result: a constant if the inputs are, unless it would dwarf them.
  constexpr Value add_result(const TensorInfo& info, Operands inputs, bool is_copy) noexcept {
    bool constant = true;
    bool known = true;
    Index elements = 0;
    for (const Value* input : inputs) {
      // A float sum that overflows is not a constant expression, so the compiler folds none.
      const bool foldable =
          is_copy || input->type != DataType::Float32 || !std::is_constant_evaluated();
      constant = constant && input->place.constant && foldable;
      known = known && input->place.known;
      elements = max_of(elements, input->place.buffer_bytes / size_of(input->type));
    }
    if (constant && known && is_small(info)) return add_known(info);
    const bool derive = constant && info.shape.check().ok() && info.shape.size() <= elements;
    return add_buffer(info, derive ? Space::Derived : Space::Arena);
  }

  /// `from` has the type of `to`, and broadcasts to its shape.
  constexpr void copy(const Value& from, const Value& to) noexcept {
    const Byte size[]{static_cast<Byte>(size_of(to.type))};
    const Value* inputs[]{&from};
    map({operators_.copy[size[0] / 2 - size[0] / 8], fold_copy, size}, inputs, to);
  }

  /// Copies `result` into the caller's output number `port`. A pass drops the copy if it can.
  constexpr Value deliver(const Value& result, Index port) noexcept {
    const Value output = add_buffer(result.info(), Space::Output, port);
    copy(result, output);
    if (plan_.steps.complete()) plan_.steps[plan_.steps.size - 1].delivers_output = true;
    return output;
  }

  /// A dense copy in a buffer of its own.
  constexpr Value clone(const Value& value) noexcept {
    const Value* inputs[]{&value};
    const Value result = add_result(value.info(), inputs, true);
    copy(value, result);
    return result;
  }

  /// Says that the latest step maps the first `arity` inputs of its node to `result`.
  constexpr void allow_redo(const Value& result, std::size_t arity) noexcept {
    if (options_.optimize && !result.place.constant) latest_ = {plan_.steps.size - 1, node_, arity};
  }

  /// Takes that back, for a step that is only a part of its node.
  constexpr void forbid_redo() noexcept { latest_ = {}; }

  /// How many inputs the latest step of `node` maps, if it can be redone; else 0.
  [[nodiscard]] constexpr std::size_t redoable_arity(std::int32_t node) const noexcept {
    return node != none && node == latest_.node ? latest_.arity : 0;
  }

  /// Has that step map these equally shaped inputs instead, into a new buffer.
  WINDROW_NOINLINE constexpr void redo(Operands inputs, DataType type, Value& output) noexcept {
    output = add_buffer({type, inputs.front()->shape()}, Space::Arena);
    const Latest latest = std::exchange(latest_, {});
    if (latest.step >= plan_.steps.capacity) return;
    Step& step = plan_.steps[latest.step];
    store_loops(plan_.parameters.data + step.parameters, inputs, output);
    for (std::size_t i = 0; i < inputs.size(); ++i) step.inputs[i] = operand(*inputs[i]);
    step.output = operand(output);
    step.work.units = output.size();
  }

 private:
  struct Latest {
    Index step = none;
    std::int32_t node = none;
    std::size_t arity = 0;
  };

  /// Whether `known`, or a borrowed copy of it, had room. The room that it took is remembered.
  constexpr bool has_room(const Table<Byte>& known) noexcept {
    plan_.known_peak = max_of(plan_.known_peak, known.size);
    if (!known.complete() && status_.ok())
      status_.about(Subject::Storage, none).error = Error::TooSmall;
    return status_.ok();
  }

  constexpr void fold(Routine routine, const Table<Byte>& pool, Index parameters, Operands inputs,
                      const Value& output) noexcept {
    if (!has_room(pool) || output.size() == 0) return;
    Call call{pool.data + parameters, {}, writable(output), nullptr, 0, output.size()};
    for (std::size_t i = 0; i < inputs.size(); ++i)
      call.inputs[i] = inputs[i]->place.data + inputs[i]->place.offset;
    routine(call);
  }

  /// `step.parameters` must be the last ones claimed.
  constexpr void add_step(Step& step, Operands inputs, const Value& output) noexcept {
    step.parameter_bytes = plan_.parameters.size - step.parameters;
    step.output = operand(output);
    step.node = node_;
    for (const Value* input : inputs) step.inputs[step.input_count++] = operand(*input);
    // A pointwise step may come to lead a fused group, whose tiles are its scratch.
    if (step.work.scratch_bytes > 0 || step.pointwise) step.scratch = plan_.buffers.push({});
    (output.place.constant ? plan_.recipes : plan_.steps).push(step);
  }

  Plan& plan_;
  const OperatorSet& operators_;
  PlanOptions options_;
  std::int32_t node_ = none;
  Latest latest_;
  Status status_;
};

}  // namespace windrow::detail
