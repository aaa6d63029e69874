/// \file
/// A released path to `ops/shape/expand_dims.hpp`.
#pragma once

#include <windrow/ops/shape/expand_dims.hpp>
