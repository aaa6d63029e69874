/// \file
/// Runs the model that `MODEL_HEADER` embeds on the frames that streams.py has put in the board's
/// external RAM. Prints a checksum of each output, and what a step costs.
#include <board.hpp>
#include <utility>
#include <windrow/exec/static_model.hpp>

#include MODEL_HEADER
#include "../../examples/firmware/measure/samples.hpp"

struct Frames {
  std::uint64_t count;
  std::byte bytes[1 << 20];
};

extern "C" Frames frames;  // The linker is told its address.

namespace {

using namespace windrow;
using namespace windrow::detail;

constexpr StaticOptions options{.io_in_arena = true};
using Model = StaticModel<embedded_model, options>;
using Compiled = StaticInput<embedded_model, options>;
constexpr const Plan& plan = compiled_plan<Compiled>.plan;

Model model;
/// The steps that move state run again in this, by themselves, so that they can be counted.
alignas(16) Byte second_memory[sizeof model];

template <Index index>
void run_if_it_moves_state() {
  constexpr Routine routine = plan.steps[index].run;
  if constexpr (plan.steps[index].node != none && plan.steps[index].outputs == 1) {
    constexpr Builtin builtin =
        compiled_graph<Compiled>.nodes[plan.steps[index].node].op->signature->builtin;
    constexpr StaticOperand to = static_operand(plan, plan.writes(plan.steps[index])[0]);
    constexpr StaticOperand from =
        static_operand(plan, plan.operands[plan.steps[index].first_operand]);
    constexpr bool moves = builtin == Builtin::ReadVariable || builtin == Builtin::AssignVariable ||
                           (builtin == Builtin::Concatenation && to.space != Space::Arena);
    constexpr Index units = plan.steps[index].units;
    const auto address = [](StaticOperand at) {
      Byte* const start =
          second_memory + at.where + (at.space == Space::Arena ? Model::state_bytes : 0);
      return start + at.offset + (at.space == Space::Sliding ? position_on(start) : 0);
    };
    if constexpr (moves && from.space != Space::Constant)  // Those only give the first values.
      routine({static_parameters<Compiled, index>.bytes,
               {address(from)},
               address(to),
               nullptr,
               0,
               units});
  }
}

template <Index... index>
void move_state(std::integer_sequence<Index, index...> /*steps*/) {
  (run_if_it_moves_state<index>(), ...);
}

}  // namespace

int firmware_main() {
  constexpr std::size_t frame_bytes = Model::input_info<>.bytes();
  constexpr Index steps = plan.steps.size;
  constexpr Index scratch_bytes = plan.scratch_bytes;
  for (std::size_t frame = 0; frame < frames.count; ++frame) {
    __builtin_memcpy(model.input().data(), frames.bytes + frame * frame_bytes, frame_bytes);
    const auto step = [] { model(); };
    if (frame == 0) {
      board::print("stack ", board::measure_stack(step));
    } else {
      board::print("step ", board::count_instructions(step));
      board::print("moving ", board::count_instructions(
                                  [] { move_state(std::make_integer_sequence<Index, steps>{}); }));
    }
    const void* const output = model.output().data();
    board::print("output ", samples::crc32({static_cast<const std::byte*>(output),
                                            Model::output_info<>.bytes()}));
  }
  board::print("object ", sizeof model);
  board::print("state ", Model::saved_state_bytes);
  board::print("tensors ", Model::arena_bytes - scratch_bytes);
  return 0;
}
