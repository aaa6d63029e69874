/// \file
/// The pools.
#pragma once

#include <windrow/ops/pool/pool_2d.hpp>
