/// \file
/// A released path to `ops/arithmetic/extremes.hpp`.
#pragma once

#include <windrow/ops/arithmetic/extremes.hpp>
