/// \file
/// A released path to `ops/activation/leaky_relu.hpp`.
#pragma once

#include <windrow/ops/activation/leaky_relu.hpp>
