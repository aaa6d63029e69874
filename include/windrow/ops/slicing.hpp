/// \file
/// A released path to `ops/shape/slicing.hpp`.
#pragma once

#include <windrow/ops/shape/slicing.hpp>
