/// \file
/// What is compiled once for each instruction set.
#pragma once

#include <windrow/host/dispatch.hpp>

namespace windrow::tables {

struct Table : KernelTable {
  [[nodiscard]] const char* name() const { return instruction_set.name; }
};

}  // namespace windrow::tables
