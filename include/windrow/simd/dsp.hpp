/// \file
/// A released path to `simd/integer_sums.hpp`.
#pragma once

#include <windrow/simd/integer_sums.hpp>
