/// \file
/// A released path to `ops/activation/hard_swish.hpp`.
#pragma once

#include <windrow/ops/activation/hard_swish.hpp>
