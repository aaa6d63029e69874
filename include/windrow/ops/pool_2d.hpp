/// \file
/// A released path to `ops/pool/pool_2d.hpp`.
#pragma once

#include <windrow/ops/pool/pool_2d.hpp>
