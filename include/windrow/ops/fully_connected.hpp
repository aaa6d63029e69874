/// \file
/// A released path to `ops/filter/fully_connected.hpp`.
#pragma once

#include <windrow/ops/filter/fully_connected.hpp>
