/// \file
/// Lets a program for the boards run on this computer.
#include <board.hpp>
#include <cstdio>

void board::write(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void board::write(std::int32_t number) { std::printf("%ld", long{number}); }

int main() { return firmware_main(); }
