/// \file
/// A released path to `kernels/elementwise/rows.hpp`.
#pragma once

#include <windrow/kernels/elementwise/rows.hpp>
