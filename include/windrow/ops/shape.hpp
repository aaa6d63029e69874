/// \file
/// A released path to `ops/shape/shape.hpp`.
#pragma once

#include <windrow/ops/shape/shape.hpp>
