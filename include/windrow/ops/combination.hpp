/// \file
/// A released path to `ops/support/combination.hpp`.
#pragma once

#include <windrow/ops/support/combination.hpp>
