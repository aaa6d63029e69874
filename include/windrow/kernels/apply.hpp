/// \file
/// A released path to `kernels/elementwise/apply.hpp`.
#pragma once

#include <windrow/kernels/elementwise/apply.hpp>
