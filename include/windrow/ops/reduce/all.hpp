/// \file
/// The reductions.
#pragma once

#include <windrow/ops/reduce/mean.hpp>
