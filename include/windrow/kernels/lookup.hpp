/// \file
/// A released path to `kernels/elementwise/lookup.hpp`.
#pragma once

#include <windrow/kernels/elementwise/lookup.hpp>
