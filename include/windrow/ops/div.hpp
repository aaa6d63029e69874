/// \file
/// A released path to `ops/arithmetic/div.hpp`.
#pragma once

#include <windrow/ops/arithmetic/div.hpp>
