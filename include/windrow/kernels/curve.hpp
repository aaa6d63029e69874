/// \file
/// A released path to `kernels/elementwise/curve.hpp`.
#pragma once

#include <windrow/kernels/elementwise/curve.hpp>
