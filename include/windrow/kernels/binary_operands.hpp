/// \file
/// A released path to `kernels/elementwise/binary_operands.hpp`.
#pragma once

#include <windrow/kernels/elementwise/binary_operands.hpp>
