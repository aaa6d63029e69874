/// \file
/// From reset to `firmware_main` on any Cortex-M. A fault ends the run with a failing status.
#include "runtime.hpp"

std::span<std::byte> board::spare_memory() { return {spare_begin, spare_end}; }

#if __ARM_ARCH >= 7 && !defined(__ARM_FEATURE_UNALIGNED)
#define TRAP_UNALIGNED

/// newlib's makes unaligned accesses on these cores, whatever the program's flags.
extern "C" [[gnu::used]] void* memcpy(void* to, const void* from, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i)
    static_cast<volatile char*>(to)[i] = static_cast<const char*>(from)[i];
  return to;
}
#endif

extern "C" [[noreturn]] void on_reset() {
#ifdef __ARM_FP
  // Floating-point and Helium instructions fault until CPACR opens coprocessors 10 and 11.
  *reinterpret_cast<volatile std::uint32_t*>(0xE000ED88) = 0xFU << 20;
  asm volatile("dsb\n isb" ::: "memory");
#endif
#ifdef TRAP_UNALIGNED
  // CCR.UNALIGN_TRP holds a build with -mno-unaligned-access to its word.
  auto* const control = reinterpret_cast<volatile std::uint32_t*>(0xE000ED14);
  *control = *control | 1U << 3;
  asm volatile("dsb\n isb" ::: "memory");
#endif
  board::run_program();
}

extern "C" [[noreturn, gnu::used]] void report_overflow() { board::stop_at_overflow(); }

/// `frame` is what the processor pushed: r0 to r3, r12, lr, pc and xPSR.
extern "C" [[noreturn, gnu::used]] void report_fault(const std::uint32_t* frame) {
  board::stop_at_fault(frame[6]);
}

/// In assembly, because a fault may leave no stack to run C++ on.
extern "C" [[gnu::naked, gnu::no_instrument_function]] void on_fault() {
  asm("mov r0, sp\n"
      "ldr r1, =stack_bottom + 64\n"
      "cmp r0, r1\n"
      "blo 1f\n"
      "bl report_fault\n"
      "1: ldr r1, =stack_top\n"
      "mov sp, r1\n"
      "bl report_overflow\n"
      ".ltorg");
}

namespace {

/// Interrupts stay off and every other fault escalates, so the table can stop at HardFault.
struct VectorTable {
  const std::uint32_t* initial_stack;
  void (*reset)();
  void (*non_maskable_interrupt)();
  void (*hard_fault)();
};

[[gnu::used, gnu::section(".vectors")]] constexpr VectorTable vectors{stack_top, on_reset, on_fault,
                                                                      on_fault};

}  // namespace
