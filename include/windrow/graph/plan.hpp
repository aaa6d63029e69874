/// \file
/// A graph made ready to run for fixed shapes: steps, and the buffers that they read and write.
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/graph/value.hpp>

namespace windrow {

/// Choices that are made when a model is planned.
struct PlanOptions {
  /// Fuse steps and let them work in place. Off, every node's result exists whole.
  bool optimize = true;
  /// Keep a copy of the weights in the order that the kernels like best. It is counted in the
  /// storage.
  bool repack_weights = false;
  /// Put inputs and outputs in the arena, where their space is reused: the least memory, but a
  /// run destroys its inputs, and writing the next inputs destroys its outputs.
  bool io_in_arena = false;
  /// \cond
  bool frugal = false;  // As `FilterLayer` has it.
  /// \endcond
};

namespace detail {

enum class Space : std::uint8_t {
  Arena,
  State,     ///< Lasts between runs, and is never reused.
  Sliding,   ///< A view of state, which moves along a track as a stream goes on.
  Tile,      ///< Exists one tile at a time, in the scratch of a fused group of steps.
  Input,     ///< The caller's.
  Output,    ///< The caller's.
  Constant,  ///< In the model's bytes, or folded while planning.
  Derived,   ///< Computed from constants, once, by a recipe.
};

struct Buffer {
  Space space = Space::Arena;
  std::uint8_t element_bytes = 1;
  bool used = false;  ///< It contributes to an output, to state or to a check.
  bool placed : 1 = false;
  bool slides : 1 = false;  ///< It is state that holds a track.
  /// The step that writes it first; `none` if it precedes them all. If derived, its recipe.
  std::int32_t first = none;
  std::int32_t last = none;  ///< The step that uses it last.
  /// The buffer whose space it has: by working in place, or as an equal derived one. For state, the
  /// constant that it starts as, repeated to fill it.
  std::int32_t host = none;
  /// While placing: the next live buffer up the arena. For a track, the view of its variable.
  std::int32_t above = none;
  Index bytes = 0;
  /// By `space`: an offset in the arena, the state, the scratch or `Plan::derived`; a port's index;
  /// or a number that equal constants share.
  Index where = 0;
  const Byte* data = nullptr;  ///< Of a constant. For a named variable, its key.
};

/// How many bytes along its track a sliding view is.
inline Index& position_on(Byte* track) noexcept { return reinterpret_cast<Index*>(track)[-1]; }

struct Operand {
  std::int32_t buffer = none;
  bool fills_buffer = false;
  Index offset = 0;  ///< In bytes.
};

/// At run time an operand's offset can hold an address, so constants share this one buffer, which
/// starts at null. In the compiler each has its own.
inline constexpr std::int32_t all_constants = 0;

constexpr Operand operand_of(const Value& value) noexcept {
  const Value::Place& place = value.place;
  auto offset = static_cast<std::uintptr_t>(place.offset);
  if (!WINDROW_PLANS_AHEAD) offset += reinterpret_cast<std::uintptr_t>(place.data);
  return {place.buffer, fills_buffer(value), static_cast<Index>(offset)};
}

inline std::uintptr_t address_in(const Buffer& constant, Index offset) noexcept {
  return reinterpret_cast<std::uintptr_t>(constant.data) + static_cast<std::uintptr_t>(offset);
}

enum class Role : std::uint8_t {
  Plain,
  Delivery,  ///< It copies a result into the caller's buffer.
  Slide,     ///< It moves a view along its track.
  // The markers of `regions.hpp`.
  If,
  Once,
  Loop,
  Else,
  Test,
  End,
  Repeat,
};

constexpr bool is_marker(Role role) noexcept { return role >= Role::If; }
constexpr bool opens_region(Role role) noexcept { return is_marker(role) && role <= Role::Loop; }
constexpr bool closes_region(Role role) noexcept { return role >= Role::End; }

struct Step {
  Routine run = nullptr;
  Index parameters = 0;  ///< Offset in `Plan::parameters`.
  Index units = 0;       ///< These are the step's `Work`.
  Index cost_per_unit = 0;
  Index growth = 0;  ///< While placing: how many more arena bytes are live than at the step before.
  std::int32_t scratch = none;  ///< The first thread's, as a buffer.
  std::int32_t parameter_bytes = 0;
  std::int32_t first_operand = 0;  ///< Its inputs, and then its outputs, in `Plan::operands`.
  std::int32_t inputs = 0;
  std::int32_t outputs = 0;
  std::int32_t node = none;  ///< `none` for a copy or a conversion at the model's boundary.
  /// This many steps, from this one on, take turns on tiles of `tile` units. The others have 0.
  std::uint8_t group = 1;
  bool can_fail : 1 = false;
  bool follows_update : 1 = false;  ///< The run may have changed state by the end of this step.
  bool has_reach : 1 = false;
  bool reads_misaligned : 1 = false;  ///< Weights, since the model's bytes lie at a bad address.
  /// Unit `i` of its work reads element `i` of each input and writes element `i` of its one output.
  bool pointwise = false;
  Role role = Role::Plain;
  std::int32_t tile = 0;
};

/// Where a tensor of the graph lies. Its type and quantisation are always the declared ones.
struct PlacedTensor {
  Value::Place place{};
  /// The offset in `Plan::known` of its rank, and then each extent and stride; `none` if it is
  /// dense, as declared.
  std::int32_t layout = none;
};

struct Plan {
  Table<PlacedTensor> tensors;
  Table<Value> inputs;         ///< As the caller gives them.
  Table<Value> outputs;        ///< As the caller gets them.
  Table<Value> at_hand;        ///< The operands of the node that is being planned,
  Table<TensorInfo> declared;  ///< and what the graph says of its results.
  Table<Byte> known;           ///< Small constants that were folded while planning, and layouts.
  Table<Buffer> buffers;
  Table<Operand> operands;
  Table<Step> steps;
  Table<Step> recipes;  ///< Steps that run once, each after those whose results it reads.
  Table<Byte> parameters;
  Table<Byte> derived;
  Index known_peak = 0;  ///< The room that `known` needs: folding borrows its end.
  Index state_bytes = 0;
  std::uint32_t state_key = 0;  ///< Equal for plans that can carry on from each other's state.
  /// Set with the first state, so that a loader whose operators keep none does not link it.
  void (*start_state)(const Plan&, Byte* state) = nullptr;
  Index arena_bytes = 0;
  Index scratch_bytes = 0;  ///< For each thread after the first.
  bool pending = false;     ///< There are no steps yet, since shapes depend on the inputs.

  /// Counting the inputs, and then the outputs.
  [[nodiscard]] constexpr const Value& port(Index index) const noexcept {
    return index < inputs.size ? inputs[index] : outputs[index - inputs.size];
  }
  [[nodiscard]] constexpr std::span<Operand> reads(const Step& step) const noexcept {
    return {operands.data + step.first_operand, static_cast<std::size_t>(step.inputs)};
  }
  [[nodiscard]] constexpr std::span<Operand> writes(const Step& step) const noexcept {
    return {operands.data + step.first_operand + step.inputs,
            static_cast<std::size_t>(step.outputs)};
  }
  /// The buffer of a step that has one output, as recipes and pointwise steps do.
  [[nodiscard]] constexpr Buffer& result_of(const Step& step) const noexcept {
    return buffers[operands[step.first_operand + step.inputs].buffer];
  }
};

/// Fills `bytes` of state with copies of what it starts as.
inline void repeat_into(Byte* state, Index bytes, const Byte* initial,
                        Index initial_bytes) noexcept {
  for (Index i = 0; i < bytes; ++i)
    state[i] = i < initial_bytes ? initial[i] : state[i - initial_bytes];
}

inline void start_state(const Plan& plan, Byte* state) noexcept {
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.space != Space::State) continue;
    const Buffer& initial = plan.buffers[buffer.host];
    repeat_into(state + buffer.where, buffer.bytes,
                initial.space == Space::Derived ? plan.derived.data + initial.where : initial.data,
                initial.bytes);
  }
}

/// Adds a number to a hash.
constexpr std::uint32_t mixed(std::uint32_t hash, auto number) noexcept {
  return (hash ^ static_cast<std::uint32_t>(number)) * 0x01000193 + 1;
}

/// A tensor of the graph, as a plan has it. One that the plan has no use for is not `present()`.
WINDROW_NOINLINE constexpr void recall(Value& value, const Graph& graph, const Plan& plan,
                                       std::int32_t tensor) noexcept {
  const StoredTensor& stored = graph.tensors[tensor];
  const PlacedTensor& placed = plan.tensors[tensor];
  value.type = stored.type;
  value.quantization = stored.quantization;
  value.place = placed.place;
  value.layout = BoundedLayout{placed.layout == none ? graph.info(tensor).shape : Shape{}};
  if (placed.layout == none) return;
  const Byte* at = plan.known.data + placed.layout;
  for (auto left = load<Index>(at); left > 0; --left, at += 2 * sizeof(Index))
    value.layout.push_back(load<Index>(at + sizeof(Index)), load<Index>(at + 2 * sizeof(Index)));
}

constexpr Value value_of(const Graph& graph, const Plan& plan, std::int32_t tensor) noexcept {
  Value value = absent;
  recall(value, graph, plan, tensor);
  return value;
}

}  // namespace detail
}  // namespace windrow
