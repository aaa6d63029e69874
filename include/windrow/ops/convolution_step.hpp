/// \file
/// A released path to `ops/filter/convolution_step.hpp`.
#pragma once

#include <windrow/ops/filter/convolution_step.hpp>
