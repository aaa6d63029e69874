/// \file
/// A released path to `ops/reduce/mean.hpp`.
#pragma once

#include <windrow/ops/reduce/mean.hpp>
