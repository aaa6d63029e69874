/// \file
/// Instructions by the emulator's virtual clock, and stack depth by painting.
#include "board.hpp"

extern "C" std::uint32_t stack_bottom[];

namespace board {
namespace {

/// With `-icount shift=7`, every instruction takes this much virtual time.
constexpr std::uint32_t nanoseconds_per_instruction = 1U << 7;

[[gnu::noipa]] std::uint32_t instructions_around(const Task& task) {
  const std::uint32_t start = read_clock();
  task.call(task.context);
  const std::uint32_t ticks = read_clock() - start;
  // Ticks in 125 instructions are a whole number. Dividing in two parts stays within 32 bits.
  const std::uint32_t unit = clock_megahertz * (125 * nanoseconds_per_instruction / 1000);
  return ticks / unit * 125 + (ticks % unit * 125 + unit / 2) / unit;
}

}  // namespace

std::uint32_t count_instructions(Task task) {
  start_clock();
  return instructions_around(task) - instructions_around([] {});
}

std::size_t measure_stack(Task task) {
  constexpr std::uint32_t paint = 0xC0DEFACE;
  volatile std::uint32_t* top = nullptr;
#ifdef __riscv
  asm volatile("mv %0, sp" : "=r"(top));
#else
  asm volatile("mov %0, sp" : "=r"(top));
#endif
  for (volatile std::uint32_t* word = stack_bottom; word < top; ++word) *word = paint;
  task.call(task.context);
  const volatile std::uint32_t* deepest = stack_bottom;
  while (deepest < top && *deepest == paint) ++deepest;
  return static_cast<std::size_t>(top - deepest) * sizeof paint;
}

}  // namespace board
