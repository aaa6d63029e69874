/// \file
/// The one file that is compiled for each instruction set, with `TABLE` defined as a name for it.
#include <windrow/host/dispatch.hpp>
#include <windrow/ops/add.hpp>
#include <windrow/ops/operator_set.hpp>
#include <windrow/ops/reshape.hpp>
#include <windrow/ops/strided_slice.hpp>

namespace wr = windrow;

[[gnu::used]] extern constinit const wr::KernelTable TABLE{
    wr::operators_for<wr::types<float>, wr::ops::Add, wr::ops::StridedSlice, wr::ops::Reshape>,
    wr::this_instruction_set};
