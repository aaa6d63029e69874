/// \file
/// The FPGA's cycle counter, which runs from reset.
#include "../board.hpp"

namespace board {

const std::uint32_t clock_megahertz = 20;

void start_clock() {}

std::uint32_t read_clock() { return *reinterpret_cast<volatile std::uint32_t*>(0x49302018); }

}  // namespace board
