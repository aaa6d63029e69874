/// \file
/// From reset to `firmware_main` on RISC-V. A fault ends the run with a failing status.
#include "../runtime.hpp"

std::span<std::byte> board::spare_memory() { return {spare_begin, spare_end}; }

extern "C" [[noreturn, gnu::used]] void start() { board::run_program(); }

extern "C" [[noreturn, gnu::used]] void report_trap(std::uint32_t at, const std::uint32_t* stack) {
  if (stack < stack_bottom) board::stop_at_overflow();
  board::stop_at_fault(at);
}

extern "C" [[gnu::naked, gnu::section(".vectors")]] void on_reset() {
  asm(".option push\n"
      ".option arch, +zicsr\n"
      "la t0, 1f\n"
      "csrw mtvec, t0\n"
      // The 4 MB of CODE become read-only, so that a stack which overflows into them faults.
      "li t0, 0x2007FFFF\n"
      "csrw pmpaddr0, t0\n"
      "li t0, 0x9D\n"
      "csrw pmpcfg0, t0\n"
      "la sp, stack_top\n"
      "tail start\n"
      ".balign 4\n"
      "1: csrr a0, mepc\n"
      "mv a1, sp\n"
      "la sp, stack_top\n"
      "tail report_trap\n"
      ".option pop");
}
