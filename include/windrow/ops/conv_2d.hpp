/// \file
/// A released path to `ops/filter/conv_2d.hpp`.
#pragma once

#include <windrow/ops/filter/conv_2d.hpp>
