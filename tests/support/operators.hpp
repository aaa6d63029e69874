/// \file
/// `all_operators<>`, from the program's tables, so that no test compiles it again.
#pragma once

#include <cstdlib>
#include <stdexcept>

#include "../../tools/tables/tables.hpp"

namespace windrow::test {

/// Those of the baseline table, or of the one that WINDROW_BACK_END in the environment names.
inline const OperatorSet& operators() {
  static const auto table = [] {
    const char* const name = std::getenv("WINDROW_BACK_END");
    return tables::pick(name != nullptr ? name : tables::all().back().get().name());
  }();
  if (!table) throw std::runtime_error{table.status().message()};
  return (*table)->operators;
}

}  // namespace windrow::test
