/// \file
/// A released path to `ops/quantize/dequantize.hpp`.
#pragma once

#include <windrow/ops/quantize/dequantize.hpp>
