/// \file
/// A released path to `kernels/elementwise/quantized_sum.hpp`.
#pragma once

#include <windrow/kernels/elementwise/quantized_sum.hpp>
