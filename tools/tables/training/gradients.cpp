/// \file
/// Compiled once for each instruction set, with `GRADIENTS` defined as a name for it.
#include <windrow/train/gradients/all.hpp>

#ifndef GRADIENTS
#define GRADIENTS windrow_baseline_gradients
#endif

namespace windrow::tables {

// A C name, so that `tools/seal` can be told which symbol to keep.
extern "C" [[gnu::used]] constinit const GradientSet GRADIENTS = all_gradients<>;

}  // namespace windrow::tables
