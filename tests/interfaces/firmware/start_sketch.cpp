/// \file
/// Runs an Arduino sketch's loop once.
#include <board.hpp>

void setup();
void loop();

int firmware_main() {
  setup();
  loop();
  return 0;
}
