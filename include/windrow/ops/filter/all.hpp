/// \file
/// The operators with weights.
#pragma once

#include <windrow/ops/filter/batch_matmul.hpp>
#include <windrow/ops/filter/conv_2d.hpp>
#include <windrow/ops/filter/densify.hpp>
#include <windrow/ops/filter/depthwise_conv_2d.hpp>
#include <windrow/ops/filter/fully_connected.hpp>
#include <windrow/ops/filter/transpose_conv.hpp>
