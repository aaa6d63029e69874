/// \file
/// A released path to `ops/shape/reshape.hpp`.
#pragma once

#include <windrow/ops/shape/reshape.hpp>
