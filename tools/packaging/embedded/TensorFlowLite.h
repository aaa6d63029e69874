/// \file
/// What a sketch for TensorFlow Lite Micro includes first. It has `MicroPrintf` print to `Serial`.
#pragma once

#include <Arduino.h>

#include <windrow/tflm/log.hpp>

namespace windrow::detail::tflm {

inline const bool logs_to_serial = [] {
  RegisterDebugLogCallback([](const char* text) { Serial.print(text); });
  return true;
}();

}  // namespace windrow::detail::tflm
