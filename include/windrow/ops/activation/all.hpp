/// \file
/// The activations.
#pragma once

#include <windrow/ops/activation/hard_swish.hpp>
#include <windrow/ops/activation/leaky_relu.hpp>
#include <windrow/ops/activation/logistic.hpp>
#include <windrow/ops/activation/relu.hpp>
#include <windrow/ops/activation/softmax.hpp>
#include <windrow/ops/activation/tanh.hpp>
