/// \file
/// The gradients that go with each kernel table.
#pragma once

#include <windrow/train/graph/records.hpp>

#include "../tables.hpp"

namespace windrow::tables {

/// `all_gradients<>`, for the instruction set of one of `all()`.
const GradientSet& gradients_of(const Table& table);

}  // namespace windrow::tables
