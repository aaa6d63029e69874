/// \file
/// A released path to `ops/arithmetic/add.hpp`.
#pragma once

#include <windrow/ops/arithmetic/add.hpp>
