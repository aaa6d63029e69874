/// \file
/// Picks, at run time, among operator sets that were compiled for different instruction sets.
///
/// Each table is defined in a file of its own, which must keep its inline functions to itself: else
/// the linker may give its copy of one to code that runs on an older CPU. Compile that file with
/// GCC's `-fwhole-program -fno-lto`, or into a shared library that exports only the table.
#pragma once

#include <initializer_list>
#include <windrow/graph/operator.hpp>
#include <windrow/simd/cpu.hpp>

namespace windrow {

/// Operators, and what they ask of the CPU. It is constant data, so reading it runs none of their
/// code. Define one as `[[gnu::used]] extern constinit const KernelTable`.
struct KernelTable {
  const OperatorSet& operators;
  InstructionSet instruction_set;  ///< `this_instruction_set`, where the table is defined.
};

/// The first of `tables` that this CPU can run, or null.
inline const KernelTable* best_table(std::initializer_list<const KernelTable*> tables) noexcept {
  for (const KernelTable* table : tables)
    if (table->instruction_set.missing_feature() == nullptr) return table;
  return nullptr;
}

}  // namespace windrow
