/// \file
/// Element-wise sums.
#pragma once

#include <windrow/kernels/elementwise.hpp>
#include <windrow/kernels/quantized_sum.hpp>
#include <windrow/kernels/sum.hpp>
