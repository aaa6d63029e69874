/// \file
/// The conversions between real and quantised numbers.
#pragma once

#include <windrow/ops/quantize/dequantize.hpp>
#include <windrow/ops/quantize/quantize.hpp>
