/// \file
/// A released path to `ops/activation/relu.hpp`.
#pragma once

#include <windrow/ops/activation/relu.hpp>
