/// \file
/// A released path to `ops/support/curve.hpp`.
#pragma once

#include <windrow/ops/support/curve.hpp>
