/// \file
/// The activations and the normalisations.
#pragma once

#include <windrow/ops/activation/elu.hpp>
#include <windrow/ops/activation/gelu.hpp>
#include <windrow/ops/activation/hard_swish.hpp>
#include <windrow/ops/activation/l2_normalization.hpp>
#include <windrow/ops/activation/leaky_relu.hpp>
#include <windrow/ops/activation/log_softmax.hpp>
#include <windrow/ops/activation/logistic.hpp>
#include <windrow/ops/activation/prelu.hpp>
#include <windrow/ops/activation/relu.hpp>
#include <windrow/ops/activation/softmax.hpp>
#include <windrow/ops/activation/tanh.hpp>
