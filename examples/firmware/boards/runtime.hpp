/// \file
/// What the start-up code of every core shares. Only that includes it.
#pragma once

#include <cstdint>

#include "board.hpp"

// Addresses that sections.ld defines.
extern "C" std::uint32_t stack_bottom[], stack_top[], data_image[], data_begin[], data_end[],
    bss_begin[], bss_end[];
extern "C" std::byte spare_begin[], spare_end[];

namespace board {

inline constexpr int fault_status = 70;

[[noreturn, gnu::always_inline]] inline void run_program() {
  // Volatile, or the compiler links memcpy and memset for these two loops.
  const std::uint32_t* initial = data_image;
  for (volatile std::uint32_t* word = data_begin; word < data_end; ++word) *word = *initial++;
  for (volatile std::uint32_t* word = bss_begin; word < bss_end; ++word) *word = 0;
  exit(firmware_main());
}

[[noreturn, gnu::always_inline]] inline void stop_at_overflow() {
  write("fault: stack overflow\n");
  exit(fault_status);
}

[[noreturn, gnu::always_inline]] inline void stop_at_fault(std::uint32_t address) {
  write("fault at 0x");
  for (int shift = 28; shift >= 0; shift -= 4)
    write({&"0123456789abcdef"[address >> shift & 0xF], 1});
  write("\n");
  exit(fault_status);
}

}  // namespace board
