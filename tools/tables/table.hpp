/// \file
/// What is compiled once for each instruction set.
#pragma once

#include <windrow/host/dispatch.hpp>

namespace windrow::tables {

struct Table : KernelTable {
  /// `run_at_peak`.
  Index (*int8_at_peak)(std::int8_t (&)[4096]);
  Index (*float_at_peak)(float (&)[4096]);

  [[nodiscard]] const char* name() const { return instruction_set.name; }
};

}  // namespace windrow::tables
