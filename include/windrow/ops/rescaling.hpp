/// \file
/// A released path to `ops/support/rescaling.hpp`.
#pragma once

#include <windrow/ops/support/rescaling.hpp>
