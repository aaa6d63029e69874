/// \file
/// A released path to `ops/shape/pad.hpp`.
#pragma once

#include <windrow/ops/shape/pad.hpp>
