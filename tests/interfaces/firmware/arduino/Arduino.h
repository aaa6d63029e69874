/* As much of Arduino's core as the sketches use, on an emulated board, and all of its macros. */
#pragma once

#include <board.hpp>

struct SerialPort {
  static void begin(long) {}
  static void print(const char* text) { board::write(text); }
  static void print(int number) { board::write(number); }
  static void println(const char* text) { board::print(text); }
};

inline SerialPort Serial;

inline void delay(long) {}

#include "../../../packaging/hostile_macros.h"
