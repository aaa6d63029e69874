/// \file
/// All of windrow that needs no heap and no operating system. To use one kernel and pay for nothing
/// else, include just its header.
#pragma once

#include <windrow/core/message.hpp>
#include <windrow/exec/chain.hpp>
#include <windrow/exec/default_operators.hpp>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/exec/static_model.hpp>
#include <windrow/kernels/add.hpp>
#include <windrow/kernels/conv_2d.hpp>
#include <windrow/kernels/depthwise_conv_2d.hpp>
#include <windrow/kernels/dequantize.hpp>
#include <windrow/kernels/divide.hpp>
#include <windrow/kernels/extremes.hpp>
#include <windrow/kernels/fully_connected.hpp>
#include <windrow/kernels/hard_swish.hpp>
#include <windrow/kernels/leaky_relu.hpp>
#include <windrow/kernels/logistic.hpp>
#include <windrow/kernels/mean.hpp>
#include <windrow/kernels/multiply.hpp>
#include <windrow/kernels/pool_2d.hpp>
#include <windrow/kernels/quantize.hpp>
#include <windrow/kernels/relu.hpp>
#include <windrow/kernels/reshape.hpp>
#include <windrow/kernels/softmax.hpp>
#include <windrow/kernels/sqrt.hpp>
#include <windrow/kernels/strided_slice.hpp>
#include <windrow/kernels/subtract.hpp>
#include <windrow/kernels/tanh.hpp>
#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>
#include <windrow/tensor/window.hpp>
#include <windrow/tensor/window_iterator.hpp>
#include <windrow/tensor/window_loop.hpp>
