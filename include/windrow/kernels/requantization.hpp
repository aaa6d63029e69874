/// \file
/// A released path to `kernels/convolution/requantization.hpp`.
#pragma once

#include <windrow/kernels/convolution/requantization.hpp>
