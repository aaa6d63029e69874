/// \file
/// Takes a `Request` in the board's external RAM.
#include <board.hpp>

#include "../tflm/run_case.hpp"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"

extern "C" Request request;  // The linker is told its address.

int firmware_main() {
  RegisterDebugLogCallback([](const char* text) { board::write(text); });
  if (run_case(request) != kTfLiteOk) MicroPrintf("refused");
  return 0;
}
