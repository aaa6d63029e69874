/// \file
/// Compiled once for each instruction set, with `TABLE` defined as a name for it.
#include "table.hpp"

#include <windrow/ops/all.hpp>

#include "peak.hpp"

#ifndef TABLE
#define TABLE windrow_baseline
#endif

namespace windrow::tables {

// A C name, so that `tools/seal` can be told which symbol to keep.
extern "C" [[gnu::used]] constinit const Table TABLE{
    {all_operators<>, this_instruction_set}, run_at_peak<std::int8_t>, run_at_peak<float>};

}  // namespace windrow::tables
