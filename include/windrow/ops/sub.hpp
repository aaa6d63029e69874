/// \file
/// A released path to `ops/arithmetic/sub.hpp`.
#pragma once

#include <windrow/ops/arithmetic/sub.hpp>
