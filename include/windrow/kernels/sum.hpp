/// \file
/// A released path to `kernels/elementwise/sum.hpp`.
#pragma once

#include <windrow/kernels/elementwise/sum.hpp>
