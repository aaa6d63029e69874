/// \file
/// The kernel tables of this build, and the choice among them. The program, the bindings and the
/// tests link these.
#pragma once

#include <functional>
#include <windrow/host/failure.hpp>

#include "table.hpp"

namespace windrow::tables {

/// The fastest first. The last is the baseline, unless the build leaves that out.
std::span<const std::reference_wrapper<const Table>> all();

/// The name of a feature that the table needs and this CPU lacks, or null.
const char* missing_feature(const Table& table);

/// The table of this name, or without one the fastest. Refuses what this CPU cannot run.
Result<const Table*, Failure> pick(std::string_view name = {});

}  // namespace windrow::tables
