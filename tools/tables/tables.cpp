/// \file
/// `TABLES` is defined as the names that `table.cpp` was compiled with, the fastest first.
#include "tables.hpp"

#include <algorithm>
#include <windrow/host/text.hpp>

#ifndef TABLES
#define TABLES windrow_baseline
#endif

namespace windrow::tables {

extern "C" const Table TABLES;

std::span<const std::reference_wrapper<const Table>> all() {
  static constexpr std::reference_wrapper<const Table> list[]{TABLES};
  return list;
}

const char* missing_feature(const Table& table) {
  // What this file uses is evidently there, also on a system that cannot be asked.
  const auto is_used = &detail::CpuFeature::is_used;
  const bool is_baseline = std::ranges::equal(table.instruction_set.features,
                                              this_instruction_set.features, {}, is_used, is_used);
  return is_baseline ? nullptr : table.instruction_set.missing_feature();
}

Result<const Table*, Failure> pick(std::string_view name) {
  std::string names;
  Failure refusal;
  for (const Table& table : all()) {
    names += std::string{names.empty() ? "" : ", "} + table.name();
    if (!name.empty() && name != table.name()) continue;
    const char* const missing = missing_feature(table);
    if (missing == nullptr) return &table;
    refusal = {Error::Unsupported, std::string{"the back end "} + table.name() + " needs " +
                                       missing + ", which this CPU lacks"};
  }
  WINDROW_TRY(refusal);
  return Failure{Error::UnknownName,
                 "no back end is named " + detail::in_quotes(name) + "; this build has " + names};
}

}  // namespace windrow::tables
