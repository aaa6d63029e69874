/// \file
/// A released path to `ops/filter/filter_operands.hpp`.
#pragma once

#include <windrow/ops/filter/filter_operands.hpp>
