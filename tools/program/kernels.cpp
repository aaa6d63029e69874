/// \file
/// Compiled once for each instruction set, with `KERNELS` defined as the table's name.
#include "kernels.hpp"

#include <windrow/ops/all.hpp>

constinit const windrow::program::Kernels windrow::program::KERNELS{back_end, &all_operators<>};
