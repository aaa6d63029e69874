/// \file
/// A graph made ready to run for fixed shapes: steps, and the buffers that they read and write.
#pragma once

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
};

namespace detail {

enum class Space : std::uint8_t {
  Arena,
  Tile,      ///< Exists one tile at a time, in the scratch of a fused group of steps.
  Input,     ///< The caller's.
  Output,    ///< The caller's.
  Constant,  ///< In the model's bytes, or folded while planning.
  Derived,   ///< Computed from constants, once, by a recipe.
};

struct Buffer {
  Space space = Space::Arena;
  std::uint8_t element_bytes = 1;
  bool used = false;  ///< By a step that contributes to an output.
  bool placed = false;
  Index bytes = 0;
  /// By `space`: an offset in the arena, in the scratch or in `Plan::derived`; or a port's index.
  Index where = 0;
  const Byte* data = nullptr;  ///< Of a constant.
  std::int32_t recipe = none;  ///< Of a derived buffer.
  std::int32_t first = none;   ///< The step that writes it first; `none` if it precedes them all.
  std::int32_t last = none;    ///< The step that uses it last.
  std::int32_t host = none;    ///< The buffer whose space it takes over, by working in place.
  std::int32_t above = none;   ///< While placing: the next live buffer up the arena.
};

struct Operand {
  std::int32_t buffer = none;
  bool fills_buffer = false;
  Index offset = 0;  ///< In bytes.
};

struct Step {
  Routine run = nullptr;
  Index parameters = 0;  ///< Offset in `Plan::parameters`.
  Index parameter_bytes = 0;
  Operand inputs[Call::max_inputs]{};
  Operand output{};
  Work work{};
  std::int32_t input_count = 0;
  std::int32_t scratch = none;  ///< The first thread's, as a buffer.
  std::int32_t node = none;     ///< `none` for a copy or a conversion at the model's boundary.
  /// Unit `i` of its work reads element `i` of each input and writes element `i` of the output.
  bool pointwise = false;
  bool delivers_output = false;  ///< It copies a result into the caller's buffer.
  /// This many steps, from this one on, take turns on tiles of `tile` units.
  std::int32_t group = 1;
  Index tile = 0;
  Index born = 0;      ///< While placing: the arena bytes that come to life with this step,
  Index released = 0;  ///< and those that die with it.

  [[nodiscard]] constexpr std::span<const Operand> reads() const noexcept {
    return {inputs, static_cast<std::size_t>(input_count)};
  }
};

struct Plan {
  Table<Value> values;   ///< One for each tensor of the graph.
  Table<Value> inputs;   ///< As the caller gives them.
  Table<Value> outputs;  ///< As the caller gets them.
  Table<Byte> known;     ///< Small constants that were folded while planning.
  Table<Buffer> buffers;
  Table<Step> steps;
  Table<Step> recipes;  ///< Steps that run once, each after those whose results it reads.
  Table<Byte> parameters;
  Table<Byte> derived;
  Index known_peak = 0;  ///< The room that `known` needs: folding borrows its end.
  Index arena_bytes = 0;
  Index scratch_bytes = 0;  ///< For each thread after the first.
  bool pending = false;     ///< There are no steps yet, since shapes depend on the inputs.
};

}  // namespace detail
}  // namespace windrow
