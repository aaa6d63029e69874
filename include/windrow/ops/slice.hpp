/// \file
/// A released path to `ops/shape/slice.hpp`.
#pragma once

#include <windrow/ops/shape/slice.hpp>
