/// \file
/// A released path to `ops/quantize/quantize.hpp`.
#pragma once

#include <windrow/ops/quantize/quantize.hpp>
