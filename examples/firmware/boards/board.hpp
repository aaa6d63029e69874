/// \file
/// What a program needs from an emulated board: a console, a way out, spare RAM and measurements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

/// The program. Start-up calls it, and its result becomes the emulator's exit status. Inlined
/// there, it could use the floating-point unit before that is switched on.
[[gnu::noinline]] int firmware_main();

namespace board {

/// The console is semihosting, which needs an emulator or a debugger. QEMU sends it to stderr.
void write(std::string_view text);
void write(std::int32_t number);
[[noreturn]] void exit(int status);

/// Writes text and 32-bit integers, then ends the line.
void print(const auto&... parts) {
  const auto write_part = [](const auto& part) {
    if constexpr (requires { std::string_view{part}; })
      write(std::string_view{part});
    else
      write(static_cast<std::int32_t>(part));
  };
  (write_part(parts), ...);
  write("\n");
}

/// A borrowed callable. Going through it keeps the measured code apart from the measuring.
struct Task {
  template <typename Function>
  Task(const Function& function)  // NOLINT(*-explicit-*)
      : context{&function}, call{[](const void* f) { (*static_cast<const Function*>(f))(); }} {}

  const void* context;
  void (*call)(const void*);
};

/// Instructions that `task` executes beyond an empty one. Needs QEMU's `-icount shift=7`.
std::uint32_t count_instructions(Task task);

/// The most bytes of stack that `task` writes to.
std::size_t measure_stack(Task task);

/// The RAM that neither the stack nor any variable uses, aligned to 16 bytes.
std::span<std::byte> spare_memory();

/// \name Defined by each board's clock.cpp
///@{
void start_clock();
std::uint32_t read_clock();  ///< Counts up and wraps at 2^32.
extern const std::uint32_t clock_megahertz;
///@}

}  // namespace board
