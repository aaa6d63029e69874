/// \file
/// A released path to `ops/arithmetic/mul.hpp`.
#pragma once

#include <windrow/ops/arithmetic/mul.hpp>
