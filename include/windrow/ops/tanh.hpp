/// \file
/// A released path to `ops/activation/tanh.hpp`.
#pragma once

#include <windrow/ops/activation/tanh.hpp>
