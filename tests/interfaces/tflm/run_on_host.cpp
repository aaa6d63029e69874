/// \file
/// Takes a `Request` on standard input.
#include "run_case.hpp"

int main() {
  static Request request;
  if (std::fread(&request, 1, sizeof request, stdin) == 0) return 2;
  if (run_case(request) != kTfLiteOk) MicroPrintf("refused");
}
