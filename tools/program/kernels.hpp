/// \file
/// The operator table, which is the only part of the program that is built for each instruction
/// set.
#pragma once

#include <windrow/graph/operator.hpp>

namespace windrow::program {

struct Kernels {
  const char* back_end;
  const OperatorSet* operators;
};

// C names, so that `tools/seal` can be told which symbol to keep.
extern "C" const Kernels baseline_kernels;
extern "C" const Kernels avx2_kernels;

}  // namespace windrow::program
