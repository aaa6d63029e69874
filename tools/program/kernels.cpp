/// \file
/// Compiled once for each instruction set, with `KERNELS` defined as the table's name.
#include "kernels.hpp"

#include <windrow/ops/all.hpp>

namespace windrow::program {

constinit const Kernels KERNELS{back_end, &all_operators<>};

}  // namespace windrow::program
