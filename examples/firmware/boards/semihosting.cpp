/// \file
/// Console and exit through semihosting. On hardware, write to a UART here instead.
#include "board.hpp"

namespace board {
namespace {

enum class Request : std::uint32_t { WriteCharacter = 0x03, ExitExtended = 0x20 };

#ifdef __riscv
/// The host knows these three instructions, uncompressed and within one page.
[[gnu::naked, gnu::noipa, gnu::aligned(16)]] void ask_host(Request /*request*/,
                                                           const void* /*argument*/) {
  asm(".option push\n"
      ".option norvc\n"
      "slli zero, zero, 0x1F\n"
      "ebreak\n"
      "srai zero, zero, 7\n"
      ".option pop\n"
      "ret");
}
#else
void ask_host(Request request, const void* argument) {
  asm volatile(
      "mov r0, %0\n"
      "mov r1, %1\n"
      "bkpt 0xAB"
      :
      : "r"(request), "r"(argument)
      : "r0", "r1", "memory");
}
#endif

}  // namespace

void write(std::string_view text) {
  for (const char& character : text) ask_host(Request::WriteCharacter, &character);
}

void write(std::int32_t number) {
  char text[11];
  char* const end = text + sizeof text;
  char* first = end;
  auto rest = static_cast<std::uint32_t>(number);
  if (number < 0) rest = 0 - rest;
  do {
    *--first = static_cast<char>('0' + rest % 10);
    rest /= 10;
  } while (rest != 0);
  if (number < 0) *--first = '-';
  write({first, end});
}

void exit(int status) {
  constexpr std::uint32_t application_exit = 0x20026;
  const std::uint32_t reason[] = {application_exit, static_cast<std::uint32_t>(status)};
  for (;;) ask_host(Request::ExitExtended, reason);
}

}  // namespace board
