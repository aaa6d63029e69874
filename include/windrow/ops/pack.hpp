/// \file
/// A released path to `ops/shape/pack.hpp`.
#pragma once

#include <windrow/ops/shape/pack.hpp>
