/// \file
/// A released path to `ops/shape/strided_slice.hpp`.
#pragma once

#include <windrow/ops/shape/strided_slice.hpp>
