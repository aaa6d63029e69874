/// \file
/// Runs an application's `main`, which is compiled under another name, with newlib's system call
/// for its console.
#include <board.hpp>

int application_main();

// NOLINTNEXTLINE(*-reserved-identifier, *-identifier-naming)
extern "C" int _write(int /*file*/, char* text, int length) {
  board::write({text, static_cast<std::size_t>(length)});
  return length;
}

int firmware_main() { return application_main(); }
