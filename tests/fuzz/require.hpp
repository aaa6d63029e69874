/// \file
/// How a fuzzer reports a broken promise.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace windrow::test {

/// Aborts unless `holds`, so that libFuzzer keeps the input.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace windrow::test
