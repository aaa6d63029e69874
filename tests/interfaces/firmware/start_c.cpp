/// \file
/// Has a board's start-up code call a C `main`, which is compiled under this name.
#include <board.hpp>

extern "C" int c_main();

int firmware_main() { return c_main(); }
