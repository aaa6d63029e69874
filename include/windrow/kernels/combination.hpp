/// \file
/// A released path to `kernels/elementwise/combination.hpp`.
#pragma once

#include <windrow/kernels/elementwise/combination.hpp>
