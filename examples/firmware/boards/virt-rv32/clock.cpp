/// \file
/// The core's cycle counter, which in QEMU counts nanoseconds.
#include "../board.hpp"

namespace board {

const std::uint32_t clock_megahertz = 1000 / 8;  // Slowed down, so that it wraps later.

void start_clock() {}

std::uint32_t read_clock() {
  std::uint32_t high = 0;
  std::uint32_t low = 0;
  std::uint32_t again = 0;
  do {  // NOLINT(*-infinite-loop): the assembly writes them.
    asm volatile("rdcycleh %0\n rdcycle %1\n rdcycleh %2" : "=r"(high), "=r"(low), "=r"(again));
  } while (high != again);
  return high << 29 | low >> 3;
}

}  // namespace board
