/// \file
/// A released path to `kernels/movement/transposition.hpp`.
#pragma once

#include <windrow/kernels/movement/transposition.hpp>
