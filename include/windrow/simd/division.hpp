/// \file
/// A released path to `simd/vector.hpp`.
#pragma once

#include <windrow/simd/vector.hpp>
