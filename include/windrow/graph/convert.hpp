/// \file
/// A released path. Conversions between element types are `Planner::convert`.
#pragma once

#include <windrow/graph/planner.hpp>
