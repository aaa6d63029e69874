/// \file
/// The nRF51's TIMER0, as a free-running 32-bit counter.
#include "../board.hpp"

namespace board {
namespace {

enum Register : std::uint32_t {
  Start = 0x000,
  Capture = 0x040,
  BitMode = 0x508,
  Prescaler = 0x510,
  Captured = 0x540,
};

volatile std::uint32_t& timer(Register offset) {
  return *reinterpret_cast<volatile std::uint32_t*>(0x40008000 + offset);
}

}  // namespace

const std::uint32_t clock_megahertz = 16;

void start_clock() {
  constexpr std::uint32_t thirty_two_bits = 3;
  timer(BitMode) = thirty_two_bits;
  timer(Prescaler) = 0;
  timer(Start) = 1;
}

std::uint32_t read_clock() {
  timer(Capture) = 1;
  return timer(Captured);
}

}  // namespace board
