/// \file
/// `all_operators<>`, from the windrow program's object, so that no test compiles it again.
#pragma once

#include "../../tools/program/kernels.hpp"

namespace windrow::test {

inline const OperatorSet& operators() { return *program::baseline_kernels.operators; }

}  // namespace windrow::test
