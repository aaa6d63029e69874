/// \file
/// A released path to `kernels/movement/copy.hpp`.
#pragma once

#include <windrow/kernels/movement/copy.hpp>
