/// \file
/// A released path to `kernels/elementwise/engine.hpp`.
#pragma once

#include <windrow/kernels/elementwise/engine.hpp>
