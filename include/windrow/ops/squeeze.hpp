/// \file
/// A released path to `ops/shape/squeeze.hpp`.
#pragma once

#include <windrow/ops/shape/squeeze.hpp>
