/// \file
/// A released path to `ops/support/elementwise.hpp`.
#pragma once

#include <windrow/ops/support/elementwise.hpp>
