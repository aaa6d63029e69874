/// \file
/// A released path to `ops/activation/softmax.hpp`.
#pragma once

#include <windrow/ops/activation/softmax.hpp>
