/// \file
/// The measurements that every firmware figure rests on, against code of known cost.
#include "harness.hpp"

namespace {

void a_million_turns_of_two_instructions_count_as_two_million() {
  const std::uint32_t counted = board::count_instructions([] {
    std::uint32_t turns = 0;
#ifdef __riscv
    asm volatile(
        "lui %0, 250\n"
        "1: addi %0, %0, -1\n"
        "bnez %0, 1b"
        : "=r"(turns));
#else
    asm volatile(
        ".syntax unified\n"
        "ldr %0, =1024000\n"
        "1: subs %0, #1\n"
        "bne 1b"
        : "=l"(turns)
        :
        : "cc");
#endif
  });
  EXPECT(counted == 2'048'001, counted);
}

void a_local_array_shows_in_the_stack_depth() {
  const std::size_t depth = board::measure_stack([] {
    volatile std::uint32_t words[250];
    for (volatile std::uint32_t& word : words) word = 0;
  });
  EXPECT(depth >= 1000 && depth <= 1032, depth);
}

void start_up_copies_initial_values() {
  static volatile int initialised = 42;
  EXPECT(initialised == 42);
}

}  // namespace

int firmware_main() {
  a_million_turns_of_two_instructions_count_as_two_million();
  a_local_array_shows_in_the_stack_depth();
  start_up_copies_initial_values();
  return harness::finish();
}
