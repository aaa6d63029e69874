/// \file
/// A released path to `ops/filter/depthwise_conv_2d.hpp`.
#pragma once

#include <windrow/ops/filter/depthwise_conv_2d.hpp>
