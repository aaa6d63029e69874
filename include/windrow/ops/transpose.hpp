/// \file
/// A released path to `ops/shape/transpose.hpp`.
#pragma once

#include <windrow/ops/shape/transpose.hpp>
