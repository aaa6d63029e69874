/// \file
/// The reductions.
#pragma once

#include <windrow/ops/reduce/arg_max.hpp>
#include <windrow/ops/reduce/cumsum.hpp>
#include <windrow/ops/reduce/mean.hpp>
#include <windrow/ops/reduce/reduce.hpp>
#include <windrow/ops/reduce/top_k.hpp>
