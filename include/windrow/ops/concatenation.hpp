/// \file
/// A released path to `ops/shape/concatenation.hpp`.
#pragma once

#include <windrow/ops/shape/concatenation.hpp>
