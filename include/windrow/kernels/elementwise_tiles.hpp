/// \file
/// A released path to `kernels/elementwise/tiles.hpp`.
#pragma once

#include <windrow/kernels/elementwise/tiles.hpp>
