/// \file
/// A released path to `ops/arithmetic/sqrt.hpp`.
#pragma once

#include <windrow/ops/arithmetic/sqrt.hpp>
