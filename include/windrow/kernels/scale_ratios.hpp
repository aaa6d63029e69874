/// \file
/// A released path to `kernels/elementwise/scale_ratios.hpp`.
#pragma once

#include <windrow/kernels/elementwise/scale_ratios.hpp>
